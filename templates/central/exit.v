// Where a stream leaves the mux fabric. A multicast beat `stays` until the slowest sink takes it,
// so taken_q keeps this sink from getting it twice.
module <{ style.prefix }>_exit #(
  parameter WIDTH = 1
) (
  input  wire             clk_i,
  input  wire             <{ style.reset }>,
  input  wire             enable_i,
  input  wire [WIDTH+1:0] flit_i,  // {valid, stays, beat}
  output wire [1:0]       back_o,  // {wanted, held}
  output wire             valid_o,
  input  wire             ready_i,
  output wire [WIDTH-1:0] beat_o
);

  reg taken_q;

  assign valid_o = enable_i & flit_i[WIDTH+1] & ~taken_q;
  assign beat_o = flit_i[WIDTH-1:0];
  assign back_o = {enable_i, enable_i & ~taken_q & ~ready_i};

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) taken_q <= 1'b0;
    else taken_q <= enable_i & flit_i[WIDTH] & (taken_q | ready_i);
  end

endmodule
