// The mux of an output, which keeps its own copy of the grant.
module proof #(`PARAMETERS) (
  input wire clk, free, input wire [N-1:0] any_winner, input wire [N*WIDTH-1:0] flits,
  input wire [N-1:0] any_swapped
);
  wire rst;
  wire [N-1:0] grant;
  wire [WIDTH-1:0] out;
  reset start (clk, rst);

  given #("the grant is one input or none, as free_i and winner_i foretold") rule (clk);
  wire [N-1:0] winner = any_winner & -any_winner;
  past #(N) arbiter (clk, rst, free ? winner : grant, grant);

  wire [N*WIDTH-1:0] legs;
  `BLOCK block (
`ifdef IS_swapped_mux
    .swapped_i(any_swapped[PAIRS-1:0]),
`endif
    `CLOCKING, .grant_i(grant), .free_i(free), .winner_i(winner), .flit_i(legs), .flit_o(out)
  );

  selects #(N, WIDTH) owners (clk, rst, grant, flits, out);
`ifdef IS_swapped_mux
  for (genvar k = 0; k < N; k = k + 1)
    assign legs[k*WIDTH +: WIDTH] = k < 2 * PAIRS && any_swapped[k/2]
        ? flits[(k < 2 * PAIRS ? k ^ 1 : k)*WIDTH +: WIDTH] : flits[k*WIDTH +: WIDTH];
`else
  assign legs = flits;
  holds #("without an owner it shows no last flit") no_last (clk, rst, grant || !out[WIDTH-1]);
`endif
endmodule
