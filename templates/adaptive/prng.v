// A new pseudo-random word in each cycle, by Marsaglia's xorshift. The first after a reset is the
// seed, a constant other than zero.
module <{ style.prefix }>_prng (
  input  wire        clk_i,
  input  wire        <{ style.reset }>,
  input  wire [31:0] seed_i,
  output wire [31:0] word_o
);

  // The register holds the state XOR the seed, so that all its flip-flops reset to zero.
  reg [31:0] difference_q;

  assign word_o = difference_q ^ seed_i;

  wire [31:0] once = word_o ^ (word_o << 13);
  wire [31:0] twice = once ^ (once >> 17);

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) difference_q <= 32'd0;
    else difference_q <= twice ^ (twice << 5) ^ seed_i;
  end

endmodule
