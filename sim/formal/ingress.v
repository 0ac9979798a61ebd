// The filter on destinations.
module proof #(`PARAMETERS) (input wire clk, any_permitted, any_valid, any_last, any_room);
  wire rst, valid, ready, last, permitted, admitted, error, ended;
  reset start (clk, rst);

`ifdef IS_circuit_ingress
  wire wish, was_refused;
  given #("a packet has one destination, and only a permitted one gets a circuit") rule (clk);
  sender #(2) beats (clk, rst, any_valid, {any_last, any_permitted}, valid, ready, {last, wish});
  packets headers (.clk, .rst, .beat(valid && ready), .any_last(last), .any_header(wish), .header(permitted));
  wire room = any_room && admitted;
  past refusing (clk, rst, valid && !permitted && !ready, was_refused);
  holds #("a permitted beat is taken just when it passes")
    takes (clk, rst, !(valid && permitted) || ready == room);
  holds #("a refused beat waits one cycle at most") drops (clk, rst, !was_refused || ready);
`else
  wire room = any_room;
  assign {valid, ready, last, permitted} = {any_valid, room, any_last, any_permitted};
`endif

  `BLOCK block (
`ifdef IS_circuit_ingress
    .ready_o(ready),
`endif
    `CLOCKING, .permitted_i(permitted), .valid_i(valid), .last_i(last), .ready_i(room),
    .valid_o(admitted), .error_o(error)
  );

  past refusal (clk, rst, valid && ready && last && !permitted, ended);
  holds #("just the permitted beats pass") passes (clk, rst, admitted == (valid && permitted));
  holds #("each refused packet is reported once, and no other") reports (clk, rst, error == ended);
  happens #("a packet is refused") refused (clk, rst, error);
endmodule
