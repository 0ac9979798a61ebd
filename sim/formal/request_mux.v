// Several managers' requests to one target. A manager may withdraw a request.
module proof #(`PARAMETERS) (
  input wire clk, taken, any_done, input wire [N-1:0] valid, input wire [N*REQUEST-1:0] requests,
  input wire [31:0] any, input wire [15:0] any_place
);
  localparam BITS = $clog2(TURN + 1);
  localparam [BITS-1:0] QUOTA = TURN;
  wire rst, offered, idle, empty, full, was_waiting;
  wire [N-1:0] ready, whose, were_valid, is_steady;
  wire [REQUEST-1:0] request, offer;
  wire [N*REQUEST-1:0] old_requests;
  reset start (clk, rst);

  given #("only a request that was taken is answered") rule (clk);
  wire leaves = offered && taken;
  wire done = DEPTH == 0 ? leaves : any_done && (!empty || (EARLY && leaves));
  wire [N-1:0] served = valid & ready;

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .request_i(requests), .done_o(whose),
    .valid_o(offered), .ready_i(taken), .request_o(request), .idle_o(idle), .done_i(done)
  );

  if (DEPTH == 0) assign {empty, full} = 2'b10;
  else in_order #(N, DEPTH) owners (
    clk, rst, any_place, leaves && !(done && empty), served, done && !empty, done && !empty, whose, empty, full
  );
  past #(N + (N + 1) * REQUEST + 1) earlier (
    clk, rst, {valid, requests, request, offered && !taken}, {were_valid, old_requests, offer, was_waiting}
  );
  for (genvar k = 0; k < N; k = k + 1)
    assign is_steady[k] = !were_valid[k]
      || (valid[k] && requests[k*REQUEST +: REQUEST] == old_requests[k*REQUEST +: REQUEST]);

  at_most_one #("it takes one request at a time", N) one (clk, rst, served);
  selects #(N, REQUEST) right (clk, rst, served, requests, request);
  holds #("it offers whenever a manager asks and there is room, and takes just what leaves")
    offers (clk, rst, offered == (|valid && !full) && |served == leaves && idle == empty);
  holds #("an offer stays, unchanged, while the requests do")
    stays (clk, rst, !(was_waiting && &is_steady) || (offered && request == offer));
  holds #("a response in the cycle of its request goes to that manager, and none is made up")
    early (clk, rst, (done && !empty) || whose == (done ? served : {N{1'b0}}));
  fair #(N, BITS) turns (clk, rst, any, valid & ~served, served, {N{QUOTA}});
endmodule
