// Holds one clock's reset from the start until a given time.
module flitwright_tb_reset #(
  parameter UNTIL = 1
) (
  input wire clk,
  output reg reset = 1'b1
);
  always @(posedge clk) reset <= $time < UNTIL;
endmodule
