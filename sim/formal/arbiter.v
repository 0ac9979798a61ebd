// The arbiters whose grant is a register: round robin for two or more, by priority, and weighted.
module proof #(`PARAMETERS) (
  input wire clk, done, any_circuit, input wire [31:0] any,
  input wire [N-1:0] any_request, input wire [N*BITS-1:0] any_weight
);
  wire rst, free, in_circuit;
  wire [N-1:0] request, grant, winner, kept, foretold;
  wire [N*BITS-1:0] weights;
  reset start (clk, rst);

  // A Gemini uses this module for packets and for circuits, so the proof covers both uses.
  localparam CIRCUITS = `SERVES_CIRCUITS, PACKETS = `SERVES_PACKETS;
  reg chosen = 0;
  always @(posedge clk) if (rst) chosen <= any_circuit;
  assign in_circuit = CIRCUITS && (!PACKETS || chosen);
  if (PACKETS)
    given #("in a router, next_request_i foretells request_i, and a request stays until it is granted")
      router (clk);
  if (CIRCUITS) given #("in a circuit switch, request_i and next_request_i are the same") switch (clk);

  // The grant of a cycle answers `request`, which was next_request_i in the cycle before.
  wire [N-1:0] next_request = any_request | (in_circuit ? {N{1'b0}} : request & ~grant);
  past #(N) requests (clk, rst, next_request, request);
  wire [N-1:0] asking = in_circuit ? next_request : request, waiting = asking & ~grant;

  `BLOCK block (
`ifndef IS_priority_arbiter
    .request_i(asking),
`endif
`ifndef IS_pair_arbiter
    .free_o(free), .winner_o(winner),
`endif
`ifdef IS_weighted_arbiter
    .weight_i(weights),
`endif
    `CLOCKING, .next_request_i(next_request), .done_i(done), .grant_o(grant)
  );

  past #(N) owner (clk, rst, done ? {N{1'b0}} : grant, kept);
  at_most_one #("it grants one input at a time", N) one (clk, rst, grant);
  holds #("an owner keeps the grant until its packet ends") keeps (clk, rst, !kept || grant == kept);
  holds #("a new grant goes to an input that asks") asked (clk, rst, kept || !(grant & ~request));
  holds #("it is never idle while an input asks") busy (clk, rst, grant || !request);
  happens #("the highest input ends a packet") ends (clk, rst, grant[N-1] && done);
  if (N > 1) happens #("an input waits for another") waits (clk, rst, waiting && done);
  if (CIRCUITS && PACKETS) begin
    happens #("it grants a circuit") circuit (clk, rst, grant && in_circuit);
    happens #("it grants a packet") packet (clk, rst, grant && !in_circuit);
  end
`ifndef IS_pair_arbiter
  past #(N) forecast (clk, rst, free ? winner : grant, foretold);
  holds #("free_o and winner_o foretell the grant") foretells (clk, rst, grant == foretold);
`endif
`ifdef IS_weighted_arbiter
  any_weights #(N, BITS) constants (clk, rst, any_weight, weights);

  // A turn ends when the owner's count of packets reaches its weight, or it has no more to send. The
  // count is kept just as the block keeps its own. Induction then shows that the two are equal, and
  // the prover need not count up to each weight.
  reg [BITS-1:0] packets = 0;
  wire [N-1:0] has_more, stayer;
  for (genvar k = 0; k < N; k = k + 1)
    assign has_more[k] = next_request[k] && packets != weights[k*BITS +: BITS];
  wire turn_ends = !(grant & has_more);
  always @(posedge clk) if (!rst && (done || !grant)) packets <= turn_ends ? 1 : packets + 1;

  past #(N) turn (clk, rst, turn_ends ? {N{1'b0}} : grant, stayer);
  holds #("an input may send as many packets in a row as its weight")
    stays (clk, rst, !stayer || grant == stayer);
  if (BITS > 1) happens #("a turn has a second packet") again (clk, rst, done && !turn_ends);
`else
  wire turn_ends = 1'b1;
  assign weights = {N{1'b1}};
`endif
`ifdef IS_priority_arbiter
  holds #("the lowest input that asks wins") first (clk, rst, kept || grant == (request & -request));
`else
  // The second claim implies the first, and takes far less time to prove of many inputs or large weights.
  if (N <= 8 && BITS <= 2)
    fair #(N, BITS) turns (clk, rst, any, waiting, done ? grant : {N{1'b0}}, weights);
  wire [N-1:0] former, waited;
  past #(2 * N) handover (clk, rst, done && turn_ends ? {grant, waiting} : 0, {former, waited});
  wire [N-1:0] above = -former & ~former, below = grant - 1'b1;
  wire [N-1:0] skipped = grant > former ? above & below : above | below;
  holds #("nobody starves: the grant goes round, and skips no input that waits")
    round (clk, rst, !former || !(waited & skipped));
`endif
endmodule
