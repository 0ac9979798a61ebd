  // A tree of 4-input muxes, each of which is one 6-input LUT a bit. Mux k reads legs 4k to 4k+3, and
  // its output is leg N+k.
  localparam MUXES = N > 1 ? (N + 1) / 3 : 1;
  localparam LEGS = 4 * MUXES + 1;

  // Each mux's high select, above each one's low select.
  function [2*MUXES-1:0] tree_selects(input [N-1:0] owning_leg);
    integer k;
    reg [LEGS-1:0] owns;
    begin
      owns = {{(LEGS - N){1'b0}}, owning_leg};
      for (k = 0; k < MUXES; k = k + 1) begin
        tree_selects[k] = owns[4*k+1] | owns[4*k+3];
        tree_selects[MUXES+k] = owns[4*k+2] | owns[4*k+3];
        owns[N+k] = |owns[4*k +: 4];
      end
    end
  endfunction

  function [WIDTH-1:0] tree_root(input [N*WIDTH-1:0] leaf_legs, input [2*MUXES-1:0] leg_selects);
    integer k;
    reg [LEGS*WIDTH-1:0] legs;
    reg [WIDTH-1:0] even, odd;
    begin
      legs = {{(LEGS - N){leaf_legs[(N-1)*WIDTH +: WIDTH]}}, leaf_legs};
      for (k = 0; k < MUXES; k = k + 1) begin
        {odd, even} = legs[4*k*WIDTH +: 2*WIDTH];
        if (leg_selects[MUXES+k]) even = legs[(4*k+2)*WIDTH +: WIDTH];
        if (leg_selects[MUXES+k] && 4 * k + 3 < N + k) odd = legs[(4*k+3)*WIDTH +: WIDTH];
        legs[(N+k)*WIDTH +: WIDTH] = leg_selects[k] ? odd : even;
      end
      tree_root = legs[(N+MUXES-1)*WIDTH +: WIDTH];
    end
  endfunction

  // Decoding all the selects after the grant's register would let synthesis undo the tree.
  reg [2*MUXES-1:0] selects_q;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) selects_q <= {(2 * MUXES){1'b0}};
    else if (free_i) selects_q <= tree_selects(winner_i);
  end
