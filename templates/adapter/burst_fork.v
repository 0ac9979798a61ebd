// Hands each beat of a write burst to the W channel's buffer, and the first beat's command to the AW
// channel's as well. Neither valid_o is a handshake: it is high only when its buffer has room.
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

  reg in_burst_q;

  assign ready_o = beat_ready_i & (in_burst_q | command_ready_i);
  assign beat_valid_o = valid_i & ready_o;
  assign command_valid_o = beat_valid_o & ~in_burst_q;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) in_burst_q <= 1'b0;
    else if (beat_valid_o) in_burst_q <= ~last_i;
  end

endmodule
