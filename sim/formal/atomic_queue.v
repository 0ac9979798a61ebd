// The queue of an adaptive channel, which stores a packet's route and header once.
module proof #(`PARAMETERS) (
  input wire clk, valid, any_take, input wire [15:0] any_place,
  input wire [ROUTES-1:0] any_route, input wire [WIDTH-1:0] any_flit
);
  localparam BODY = WIDTH - HEADER;
  wire rst, ready, empty, full, last, settled, tail_in;
  wire [ROUTES-1:0] route, request, next_request, early_route, foretold;
  wire [WIDTH-1:0] first, head;
  reset start (clk, rst);

  given #("the flits of a packet have one route and one header") rule (clk);
  given #("nothing is taken in the first cycle after reset") grants (clk);
  wire push = valid && ready, take = any_take && settled;
  wire [WIDTH-1:0] flit = {last, {(WIDTH - 1){1'b0}}} | (first & ~(~0 << (WIDTH - 1)) & (~0 << BODY))
    | any_flit[BODY-1:0];
  packets #(0, ROUTES + WIDTH) lengths (
    clk, rst, push, any_flit[WIDTH-1], {any_route | (any_route == 0), any_flit}, last, {route, first}
  );

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .route_i(route), .flit_i(flit), .request_o(request),
    .next_request_o(next_request), .early_route_o(early_route), .take_i(take), .flit_o(head)
  );

  wire pop = take && !empty;
  in_order #(ROUTES + WIDTH, QUEUE_DEPTH) flits (
    .clk, .rst, .any_place, .push, .pushed({route, flit}),
    .offered(|request || !empty), .pop, .head({request, head}), .empty, .full
  );
  past #(ROUTES + 2) earlier (
    clk, rst, {1'b1, next_request, (push && last) || (tail_in && !(pop && head[WIDTH-1]))},
    {settled, foretold, tail_in}
  );
  holds #("it is ready unless it is full, or holds a last flit") shut (clk, rst, ready == !(full || tail_in));
  holds #("next_request_o foretells request_o") foretells (clk, rst, request == foretold);
  holds #("so does early_route_o, unless a flit leaves") early (clk, rst, pop || early_route == next_request);
  holds #("an empty queue shows no last flit, from the second cycle after reset")
    no_last (clk, rst, !(settled && empty && head[WIDTH-1]));
  happens #("a packet waits behind another") waits (clk, rst, tail_in && valid);
endmodule
