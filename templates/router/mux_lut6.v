// The crossbar mux of one output: selects the flit of the granted input.
//
// Only the top bit, which marks a tail flit, is low while there is no owner.
<% include "router/mux_ports.v" %>

<% include "router/mux_tree.v" %>

  wire unused = &{HEADER{1'b0}};  // the header is as fast as the body here

  always @* begin : select
    integer k;
    reg last;
    last = 1'b0;
    for (k = 0; k < N; k = k + 1) last = last | (flit_i[k*WIDTH+WIDTH-1] & grant_i[k]);
    flit_o = tree_root(flit_i, selects_q);
    flit_o[WIDTH-1] = last;
  end

endmodule
