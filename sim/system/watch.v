// Checks a channel that the interconnect drives: no X, an offer stays until it is taken, and none
// outlives a reset.
module flitwright_tb_watch #(
  parameter [8*40-1:0] NAME = "",
  parameter WIDTH = 1
) (
  input wire             clk,
  input wire             reset,
  input wire             valid,
  input wire             ready,
  input wire [WIDTH-1:0] payload
);
  reg was_offered = 1'b0;
  reg [WIDTH-1:0] offer;

  always @(posedge clk) begin
    if (!reset) begin
      if (valid !== 1'b0) begin
        if (^{valid, payload} === 1'bx) scoreboard.fail(NAME, "unknown", "an output is X", 0);
        if (control.trial == control.RESET)
          scoreboard.fail(NAME, "stale", "an offer from before the reset", 0);
      end
      if (was_offered && (!valid || payload !== offer))
        scoreboard.fail(NAME, "unstable", "an offer changed before it was taken", 0);
    end
    was_offered <= !reset && valid && !ready;
    offer <= payload;
  end
endmodule
