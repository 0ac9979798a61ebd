// The register with a load enable.
module proof #(`PARAMETERS) (input wire clk, load, input wire [WIDTH-1:0] given_value);
  wire rst;
  wire [WIDTH-1:0] value, expected;
  reset start (clk, rst);

  `BLOCK block (`CLOCKING, .load_i(load), .d_i(given_value), .q_o(value));

  past #(WIDTH) loaded (clk, rst, load ? given_value : value, expected);
  holds #("it holds what was last loaded, or zero") keeps (clk, rst, value == expected);
  happens #("a value is loaded") changes (clk, rst, |value);
endmodule
