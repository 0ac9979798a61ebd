// A packet's choice among output ports.
module proof #(`PARAMETERS) (input wire clk, done, input wire [N-1:0] any_usable, any_escape, any_taken);
  wire rst, in_packet;
  wire [N-1:0] request, asked, offered;
  reg has_begun = 0;
  reset start (clk, rst);

  given #("a route offers the escape channels of one port, and one port takes a flit") rule (clk);
  if (ONE_PORT) given #("a route offers the channels of one port") routes (clk);
  wire [N-1:0] usable = ONE_PORT ? any_usable & -any_usable : any_usable;
  wire [N-1:0] escapes = ONE_PORT && usable ? any_escape & usable : any_escape;
  wire [N-1:0] escape = escapes & -escapes, taken = any_taken & -any_taken;

  `BLOCK block (
    `CLOCKING, .usable_i(usable), .escape_i(escape), .request_o(request),
    .taken_i(taken), .done_i(done), .in_packet_o(in_packet)
  );

  wire goes_on = taken ? !done : has_begun;
  wire is_busy = ATOMIC ? taken || has_begun : goes_on;
  always @(posedge clk) if (!rst) has_begun <= goes_on;
  past #(2 * N) waiting (clk, rst, {taken ? {N{1'b0}} : request & usable, usable}, {asked, offered});

  at_most_one #("it asks for one port at a time", N) one (clk, rst, request);
  holds #("a new packet asks for a port with an open channel, if there is one")
    asks (clk, rst, is_busy || (!(request & ~(usable | escape)) && |request == |(usable | escape)));
  holds #("it asks for an escape lane only if there is no other")
    escapes_last (clk, rst, !usable || !(request & ~usable));
  holds #("nothing asks within a packet") keeps (clk, rst, !(is_busy && request) && in_packet == has_begun);
  holds #("a waiting packet keeps its preference")
    prefers (clk, rst, goes_on || !(asked & usable) || !(request & offered & ~asked));
  happens #("a longer packet ends on the highest port") ends (clk, rst, has_begun && taken[N-1] && done);
endmodule
