// Virtual output queues: <{ depth }> flits for each output, in one memory with one read port.
//
// An arbiter picks one queue for each packet, and that queue requests its output until granted.
// With round robin at the outputs too, the inputs desynchronise (dual round-robin matching).
module <{ style.prefix }>_virtual_output_queue #(
  parameter WIDTH = 2,
  parameter ROUTES = 1
) (
  input  wire              clk_i,
  input  wire              <{ style.reset }>,
  output wire              ready_o,         // every queue has room
  input  wire [ROUTES-1:0] push_i,          // one-hot: the queue that flit_i enters, or zero
  input  wire [WIDTH-1:0]  flit_i,
  output wire [ROUTES-1:0] request_o,
  output wire [ROUTES-1:0] next_request_o,
  input  wire              take_i,
  output wire [WIDTH-1:0]  flit_o
);

  localparam DEPTH = <{ depth }>;
  localparam BITS = ROUTES * DEPTH > 1 ? $clog2(ROUTES * DEPTH) : 1;

  reg [WIDTH-1:0] flits_q [0:ROUTES*DEPTH-1];
  reg [BITS-1:0] read_q, read_d, write;

  wire [ROUTES-1:0] room, offer, next_offer, turn, winner;
  wire [ROUTES*BITS-1:0] next_heads, tails;
  wire free;
  wire [WIDTH-1:0] head = flits_q[read_q];
  wire last = head[WIDTH-1] & |request_o;
  wire [ROUTES-1:0] pop = request_o & {ROUTES{take_i}};
  wire [ROUTES-1:0] next_turn = free ? winner : turn;

  assign ready_o = &room;
  assign request_o = turn & offer;
  assign next_request_o = next_turn & next_offer;
  assign flit_o = {last, head[WIDTH-2:0]};

  <{ style.prefix }>_arbiter #(.N(ROUTES)) turns (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .request_i(offer), .next_request_i(next_offer), .done_i(take_i & last),
    .grant_o(turn), .free_o(free), .winner_o(winner)
  );

  genvar r;
  generate
    for (r = 0; r < ROUTES; r = r + 1) begin : route
      localparam [31:0] BOTTOM = r * DEPTH, TOP = BOTTOM + DEPTH - 1;

      reg [BITS-1:0] head_q, tail_q;
      wire [BITS-1:0] after_head = head_q == TOP[BITS-1:0] ? BOTTOM[BITS-1:0] : head_q + 1'b1;
      wire [BITS-1:0] after_tail = tail_q == TOP[BITS-1:0] ? BOTTOM[BITS-1:0] : tail_q + 1'b1;

      assign next_heads[r*BITS +: BITS] = pop[r] ? after_head : head_q;
      assign tails[r*BITS +: BITS] = tail_q;

      always @(<{ style.edge }>) begin
        if (<{ style.in_reset }>) {head_q, tail_q} <= {2{BOTTOM[BITS-1:0]}};
        else {head_q, tail_q} <= {next_heads[r*BITS +: BITS], push_i[r] ? after_tail : tail_q};
      end

      <{ style.prefix }>_occupancy occupancy (
        .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
        .push_i(push_i[r]), .push_last_i(push_i[r] & flit_i[WIDTH-1]),
        .pop_i(pop[r]), .pop_last_i(pop[r] & last),
        .room_o(room[r]), .offer_o(offer[r]), .next_offer_o(next_offer[r])
      );
    end
  endgenerate

  always @* begin : addresses
    integer k;
    reg [BITS-1:0] from, to;
    {from, to} = {2 * BITS{1'b0}};
    for (k = 0; k < ROUTES; k = k + 1) begin
      from = from | (next_heads[k*BITS +: BITS] & {BITS{next_turn[k]}});
      to = to | (tails[k*BITS +: BITS] & {BITS{push_i[k]}});
    end
    {read_d, write} = {from, to};
  end

  always @(posedge clk_i) begin
    if (|push_i) flits_q[write] <= flit_i;
    read_q <= read_d;
  end

endmodule
