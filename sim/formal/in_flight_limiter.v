// The limit on outstanding requests.
module proof #(`PARAMETERS) (input wire clk, valid, last, taken, any_response);
  wire rst, ready, offered;
  reg [$clog2(LIMIT + 1)-1:0] in_flight = 0;
  reset start (clk, rst);

  given #("only a request in flight is answered") rule (clk);
  wire responded = any_response && in_flight != 0, has_room = in_flight < LIMIT;

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .last_i(last), .valid_o(offered), .ready_i(taken),
    .responded_i(responded)
  );

  always @(posedge clk) if (!rst) in_flight <= in_flight + (offered && taken && last) - responded;

  holds #("a request passes just while fewer than the limit are in flight")
    passes (clk, rst, offered == (valid && has_room) && ready == (taken && has_room));
  happens #("a request is held back") waits (clk, rst, valid && !offered);
endmodule
