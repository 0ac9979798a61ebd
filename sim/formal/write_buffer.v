// The buffer that lets only whole bursts go on.
module proof #(`PARAMETERS) (
  input wire clk, valid, any_last, taken, input wire [15:0] any_place,
  input wire [COMMAND-1:0] command, input wire [BEAT-1:0] beat
);
  wire rst, ready, last, offered, ends;
  wire [COMMAND-1:0] first, sent_command;
  wire [BEAT-1:0] sent_beat;
  reg [1:0] whole = 0;
  reset start (clk, rst);
  packets #(BEATS, COMMAND, "no burst is longer than a piece")
    bursts (clk, rst, valid && ready, any_last, command, last, first);

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .command_i(command), .beat_i(beat), .last_i(last),
    .valid_o(offered), .ready_i(taken), .command_o(sent_command), .beat_o(sent_beat), .last_o(ends)
  );

  always @(posedge clk) if (!rst) whole <= whole + (valid && ready && last) - (offered && taken && ends);

  in_order #(COMMAND + BEAT + 1, 2 * BEATS) beats (
    clk, rst, any_place, valid && ready, {first, beat, last}, offered, offered && taken,
    {sent_command, sent_beat, ends}
  );
  holds #("it offers just while it holds a whole burst, so that none pauses")
    offers (clk, rst, offered == (whole != 0));
  holds #("it is ready unless it holds two whole bursts") has_room (clk, rst, ready == (whole < 2));
endmodule
