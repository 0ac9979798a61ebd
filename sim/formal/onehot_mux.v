// The mux with a one-hot select.
module proof #(`PARAMETERS) (input wire clk, input wire [N-1:0] any, input wire [N*WIDTH-1:0] words);
  wire rst;
  wire [WIDTH-1:0] out;
  reset start (clk, rst);

  given #("at most one input is selected") rule (clk);
  wire [N-1:0] select = any & -any;

  `BLOCK block (.select_i(select), .data_i(words), .data_o(out));

  selects #(N, WIDTH) chosen (clk, rst, select, words, out);
  holds #("with none selected it gives zero") zero (clk, rst, select || !out);
endmodule
