// A write burst, handed to the buffers of AW and W.
module proof #(`PARAMETERS) (input wire clk, valid, last, command_room, beat_room);
  wire rst, ready, command, beat, open;
  reset start (clk, rst);
  packets bursts (clk, rst, valid && ready, last, 1'b0, , , open);

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .last_i(last), .command_valid_o(command),
    .command_ready_i(command_room), .beat_valid_o(beat), .beat_ready_i(beat_room)
  );

  holds #("each burst has one address, which goes with its first beat")
    addressed (clk, rst, command == (valid && ready && !open));
  holds #("each beat is passed on once") passes (clk, rst, beat == (valid && ready));
  holds #("a beat waits just for the room that it needs")
    waits (clk, rst, ready == (beat_room && (open || command_room)));
  happens #("a burst goes on while AW is full") goes_on (clk, rst, beat && !command_room);
endmodule
