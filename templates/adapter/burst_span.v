// The lowest and the highest byte that a burst reaches, within its page of 4 KiB.
module <{ style.prefix }>_burst_span (
  input  wire [11:0] addr_i,
  input  wire [7:0]  len_i,
  input  wire [2:0]  size_i,
  input  wire [1:0]  burst_i,
  output wire [11:0] lowest_o,
  output wire [11:0] highest_o
);

  localparam [1:0] FIXED = 2'd0, WRAP = 2'd2;

  wire [11:0] beat = ~(12'hfff << size_i);
  wire [11:0] later_beats = burst_i == FIXED ? 12'd0 : {4'd0, len_i} << size_i;

  assign lowest_o = burst_i == WRAP ? addr_i & ~later_beats : addr_i;
  assign highest_o = (lowest_o | beat) + later_beats;

endmodule
