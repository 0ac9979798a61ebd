// The crossbar mux of one output: selects the flit of the granted input.
//
// It is an AND-OR of the one-hot grant, which maps to the smallest and fastest gates.
<% include "router/mux_ports.v" %>

  // Only an FPGA's mux keeps a select of its own, and treats the header apart.
  wire unused = &{clk_i, <{ style.reset }>, free_i, winner_i, {HEADER{1'b0}}};

<% let (one_hot, words, chosen) = ("grant_i", "flit_i", "flit_o") -%>
<% include "router/and_or.v" %>

endmodule
