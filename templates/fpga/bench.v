// Clocks the self-test, before or after synthesis, and prints which LED lights first.
module <{ shape.top }>_tb;

  localparam LIT = 1'b<% if pinout.leds_active_low %>0<% else %>1<% endif %>;

  reg clk = 1'b0;
  integer cycles = 0;
  wire led_pass, led_fail;

  <{ shape.top }> chip (
    .clk(clk),<% for port in pinout.pulled_up %> .<{ port }>(1'b1),<% endfor %> .led_pass(led_pass), .led_fail(led_fail)
  );

  initial begin
    #5;
    while (led_pass === !LIT && led_fail === !LIT) begin
      #5 clk = 1'b1;
      #5 clk = 1'b0;
      cycles = cycles + 1;
    end
    if (led_pass === LIT && led_fail === !LIT) $display("PASS after %0d cycles", cycles);
    else if (led_pass === !LIT && led_fail === LIT) $display("FAIL after %0d cycles", cycles);
    else $display("UNDEFINED after %0d cycles", cycles);
    $finish;
  end

endmodule
