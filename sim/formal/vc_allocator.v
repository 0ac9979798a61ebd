// The choice among the head flits that ask for a link, by the design's policy.
module proof #(`PARAMETERS) (
  input wire clk, input wire [31:0] any,
  input wire [N-1:0] request, any_done, input wire [N*BITS-1:0] any_weight
);
  wire rst;
  wire [N-1:0] winner, done = any_done & -any_done;
  wire [N*BITS-1:0] weights;
  reset start (clk, rst);

  given #("one packet ends at a time") rule (clk);

  `BLOCK block (
`ifdef IS_weighted
    .weight_i(weights),
`endif
    `CLOCKING, .request_i(request), .done_i(done), .winner_o(winner)
  );

  at_most_one #("it picks one input at a time", N) one (clk, rst, winner);
  holds #("it picks only an input that asks") asked (clk, rst, !(winner & ~request));
  holds #("it picks one if any asks") busy (clk, rst, winner || !request);
  happens #("the highest input wins") wins (clk, rst, winner[N-1]);
`ifdef IS_weighted
  any_weights #(N, BITS) constants (clk, rst, any_weight, weights);
`else
  assign weights = {N{1'b1}};
`endif
`ifdef IS_fixed_priority
  holds #("the lowest input that asks wins") first (clk, rst, winner == (request & -request));
`else
  // The waiter need not ask all the while, since its channels may be taken at times.
  wire [15:0] waiter, rival;
  any_of #(N) waiters (clk, rst, any[15:0], waiter);
  any_of #(N) rivals (clk, rst, any[31:16], rival);

  // A turn is as many packets as the input's weight. They are counted just as the block counts them.
  // Induction then shows that the counts are equal, and the prover need not count up to each weight.
  wire [N-1:0] turn_ends;
  for (genvar k = 0; k < N; k = k + 1) begin : turn
    reg [BITS-1:0] packets = 0;
    assign turn_ends[k] = done[k] && packets == weights[k*BITS +: BITS] - 1'b1;
    always @(posedge clk) if (!rst && done[k]) packets <= turn_ends[k] ? 0 : packets + 1;
  end

  reg was_served = 0;  // a turn of the rival's has ended since the waiter's last packet
  wire is_served = !done[waiter] && (was_served || turn_ends[rival]);
  always @(posedge clk) if (!rst) was_served <= is_served;
  holds #("nobody starves: no input passes another that has waited through its whole turn")
    turns (clk, rst, !(request[waiter] && winner[rival] && is_served));
`endif
endmodule
