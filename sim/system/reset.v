// One clock's reset. It rises together with all the others, and falls in step with its own clock.
module flitwright_tb_reset #(
  parameter LENGTH = 1  // a time
) (
  input wire clk,
  output wire reset
);
  integer ended = 0;

  assign reset = ended != control.resets;

  always @(posedge clk) if (reset) if ($time >= control.reset_time + LENGTH) ended <= control.resets;
endmodule
