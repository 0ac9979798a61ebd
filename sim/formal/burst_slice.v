// The register for write bursts.
module proof #(`PARAMETERS) (
  input wire clk, valid, last, taken, input wire [COMMAND-1:0] command, input wire [BEAT-1:0] beat
);
  wire rst, ready, offered, empty, full;
  wire [COMMAND-1:0] first, held_command;
  wire [BEAT-1:0] held_beat;
  reset start (clk, rst);
  packets #(0, COMMAND) bursts (clk, rst, valid && ready, last, command, , first);

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .command_i(command), .beat_i(beat), .last_i(last),
    .valid_o(offered), .ready_i(taken), .command_o(held_command), .beat_o(held_beat)
  );

  // Each beat must leave with the command of its burst's first.
  in_order #(COMMAND + BEAT) beats (
    clk, rst, 16'd0, valid && ready, {first, beat}, offered, offered && taken,
    {held_command, held_beat}, empty, full
  );
  holds #("it offers what it holds, and is ready unless that waits")
    moves (clk, rst, offered == !empty && ready == (!full || taken));
endmodule
