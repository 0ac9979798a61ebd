// An input queue for cut-through or store-and-forward switching: the plain queue, with its ready
// and its requests gated by an occupancy counter.
module <{ style.prefix }>_packet_queue #(
  parameter WIDTH = 2,
  parameter HEADER = 1,
  parameter ROUTES = 1
) (
  input  wire              clk_i,
  input  wire              <{ style.reset }>,
  input  wire              valid_i,
  output wire              ready_o,
  input  wire [ROUTES-1:0] route_i,
  input  wire [WIDTH-1:0]  flit_i,
  output wire [ROUTES-1:0] request_o,
  output wire [ROUTES-1:0] next_request_o,
  input  wire              take_i,
  output wire [WIDTH-1:0]  flit_o
);

  wire offer, next_offer;
  wire unused_ready;  // high whenever the occupancy has room
  wire [ROUTES-1:0] request, next_request;
  wire push = valid_i & ready_o;
  wire pop = take_i & offer;

  assign request_o = request & {ROUTES{offer}};
  assign next_request_o = next_request & {ROUTES{next_offer}};

  <{ style.prefix }>_occupancy occupancy (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .push_i(push), .push_last_i(push & flit_i[WIDTH-1]),
    .pop_i(pop), .pop_last_i(pop & flit_o[WIDTH-1]),
    .room_o(ready_o), .offer_o(offer), .next_offer_o(next_offer)
  );

  <{ style.prefix }>_queue #(.WIDTH(WIDTH), .HEADER(HEADER), .ROUTES(ROUTES)) queue (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(push), .ready_o(unused_ready), .route_i(route_i), .flit_i(flit_i),
    .request_o(request), .next_request_o(next_request), .take_i(pop), .flit_o(flit_o)
  );

endmodule
