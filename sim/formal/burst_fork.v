// A write burst, handed to the buffers of AW and W.
module proof #(`PARAMETERS) (input wire clk, valid, last, command_room, beat_room);
  wire rst, ready, command, beat;
  reg addressed_q;
  reset start (clk, rst);
  always @(posedge clk)
    addressed_q <= !rst && (addressed_q || (command && command_room)) && !(valid && ready && last);

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .last_i(last), .command_valid_o(command),
    .command_ready_i(command_room), .beat_valid_o(beat), .beat_ready_i(beat_room)
  );

  holds #("each burst has one address, which is offered with its first beat whatever is ready")
    addressed (clk, rst, command == (valid && !addressed_q));
  holds #("each beat is passed on once") passes (clk, rst, (beat && beat_room) == (valid && ready));
  holds #("a beat waits just for the room that it needs")
    waits (clk, rst, ready == (beat_room && (addressed_q || command_room)));
  happens #("a burst goes on while AW is full") goes_on (clk, rst, beat && !command_room);
endmodule
