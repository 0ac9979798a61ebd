// The crossbar mux of one output, whose first inputs are in pairs that may swap their legs.
module <{ style.prefix }>_swapped_mux #(
  parameter N = 4,
  parameter WIDTH = 1,
  parameter PAIRS = 1
) (
  input  wire               clk_i,
  input  wire               <{ style.reset }>,
  input  wire [N-1:0]       grant_i,    // one-hot
  input  wire               free_i,     // grant_i takes winner_i at the end of this cycle
  input  wire [N-1:0]       winner_i,
  input  wire [PAIRS-1:0]   swapped_i,  // bit k: inputs 2k and 2k+1 are on each other's legs
  input  wire [N*WIDTH-1:0] flit_i,
  output wire [WIDTH-1:0]   flit_o
);

<% include "router/mux_tree.v" %>

  // A pair may swap in the middle of a packet, which changes only a low select.
  reg [N-1:0] granted_leg;
  wire [2*MUXES-1:0] selects = tree_selects(granted_leg);
  wire unused = &{selects[MUXES +: MUXES], selects_q[0 +: MUXES]};

  always @* begin : swap
    integer k;
    granted_leg = grant_i;
    for (k = 0; k < PAIRS; k = k + 1)
      if (swapped_i[k]) granted_leg[2*k +: 2] = {grant_i[2*k], grant_i[2*k+1]};
  end

  assign flit_o = tree_root(flit_i, {selects_q[MUXES +: MUXES], selects[0 +: MUXES]});

endmodule
