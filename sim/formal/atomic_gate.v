// The gate before an adaptive channel's queue.
module proof #(`PARAMETERS) (input wire clk, valid, last, room, drained);
  wire rst, ready, admitted, tail_in;
  reset start (clk, rst);

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .last_i(last),
    .valid_o(admitted), .ready_i(room), .drained_i(drained)
  );

  past tail (clk, rst, (valid && ready && last) || (tail_in && !drained), tail_in);
  holds #("nothing enters behind a last flit until that has left")
    shut (clk, rst, !tail_in || !(ready || admitted));
  holds #("otherwise it is a wire") open (clk, rst, tail_in || (admitted == valid && ready == room));
  happens #("a packet waits at the gate") waits (clk, rst, tail_in && valid && room);
endmodule
