// The random number generator for randomised routing.
module proof #(`PARAMETERS) (input wire clk, input wire [31:0] any);
  wire rst;
  wire [31:0] word, previous;
  reset start (clk, rst);

  reg [31:0] seed = 1;
  always @(posedge clk) if (rst && any != 0) seed <= any;
  given #("the seed is constant, and not zero") seeded (clk);

  `BLOCK block (`CLOCKING, .seed_i(seed), .word_o(word));

  past #(32) words (clk, rst, word, previous);
  holds #("the word never sticks") moves (clk, rst, word != previous);
  happens #("a second word comes") comes (clk, rst, previous != 0);
endmodule
