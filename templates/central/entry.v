// Where a stream enters the mux fabric. A beat may fan out to several sinks, so it is accepted when
// some sink is connected (`wanted`) and none is stalling it (`held`). Until then it `stays`.
module <{ style.prefix }>_entry #(
  parameter WIDTH = 1
) (
  input  wire             valid_i,
  output wire             ready_o,
  input  wire [WIDTH-1:0] beat_i,
  output wire [WIDTH+1:0] flit_o,  // {valid, stays, beat}
  input  wire [1:0]       back_i   // {wanted, held}
);

  assign ready_o = back_i[1] & ~back_i[0];
  assign flit_o = {valid_i, valid_i & ~ready_o, beat_i};

endmodule
