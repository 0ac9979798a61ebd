// Hands each beat of a write burst to the W channel's buffer, and the first beat's command to the AW
// channel's as well. command_valid_o depends on no ready, since it may reach the port unregistered.
module <{ style.prefix }>_burst_fork (
  input  wire clk_i,
  input  wire <{ style.reset }>,
  input  wire valid_i,
  output wire ready_o,
  input  wire last_i,
  output wire command_valid_o,
  input  wire command_ready_i,
  output wire beat_valid_o,
  input  wire beat_ready_i
);

  reg command_sent_q;

  wire command_sent = command_sent_q | command_ready_i;

  assign ready_o = beat_ready_i & command_sent;
  assign beat_valid_o = valid_i & command_sent;
  assign command_valid_o = valid_i & ~command_sent_q;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) command_sent_q <= 1'b0;
    else if (beat_valid_o) command_sent_q <= ~(beat_ready_i & last_i);
  end

endmodule
