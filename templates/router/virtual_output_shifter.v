// Virtual output queues of a few flits, in flip-flops: a shift register for each output.
//
// A flit moves up a stage in each cycle until it meets those that wait. So the head of a queue is
// either in its last stage, or has never stopped and is also in a delay line of the input. The read
// mux then has ROUTES + DEPTH - 1 inputs, where a memory's would have ROUTES * DEPTH.
//
// An arbiter picks one queue for each packet, and that queue requests its output until granted.
module <{ style.prefix }>_virtual_output_shifter #(
  parameter WIDTH = 2,
  parameter ROUTES = 2
) (
  input  wire              clk_i,
  input  wire              <{ style.reset }>,
  output wire              ready_o,         // every queue has room
  input  wire [ROUTES-1:0] push_i,          // one-hot: the queue that flit_i enters, or zero
  input  wire [WIDTH-1:0]  flit_i,
  output reg  [ROUTES-1:0] request_o,
  output wire [ROUTES-1:0] next_request_o,
  input  wire [ROUTES-1:0] take_i,          // each output takes flit_o, if it is for that one
  output wire [WIDTH-1:0]  flit_o
);

  localparam DEPTH = <{ depth }>;
  localparam DELAYS = DEPTH - 1;
  localparam TAPS = ROUTES + DELAYS;
  localparam PAIRS = (TAPS + 1) / 2;

  reg [WIDTH-1:0] entry_q;  // the first stage of every queue, and of the delay line

  // Where the head of the chosen queue is. It is stored as the read mux stores its own select, so
  // that synthesis merges the two.
  reg [TAPS-1:0] tap_d;  // one-hot
  reg [PAIRS-1:0] pair_d, pair_q;
  reg odd_d, odd_q;
  wire [TAPS-1:0] tap;

  reg [ROUTES-1:0] offer_q;

  wire [ROUTES-1:0] room, next_offer, turn, winner;
  wire [ROUTES-1:0] pop = request_o & take_i;
  wire [ROUTES*DEPTH-1:0] next_held;
  wire [ROUTES*WIDTH-1:0] ends;
  wire [DELAYS*WIDTH-1:0] delayed;
  wire free;
  wire [ROUTES-1:0] next_turn = free ? winner : turn;

  assign ready_o = &room;
  assign delayed[0 +: WIDTH] = entry_q;
  assign next_request_o = next_turn & next_offer;

  <{ style.prefix }>_arbiter #(.N(ROUTES)) turns (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .request_i(offer_q), .next_request_i(next_offer), .done_i(|pop & flit_o[WIDTH-1]),
    .grant_o(turn), .free_o(free), .winner_o(winner)
  );

  <{ style.prefix }>_mux #(.N(TAPS), .WIDTH(WIDTH), .HEADER(1)) read (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .grant_i(tap), .free_i(1'b1), .winner_i(tap_d),
    .flit_i({delayed, ends}), .flit_o(flit_o)
  );

  genvar r, s;
  generate
    for (s = 0; s < TAPS; s = s + 1) begin : decode
      assign tap[s] = pair_q[s/2] & (s % 2 == 1 ? odd_q : ~odd_q | (s == TAPS - 1));
    end

    for (s = 1; s < DELAYS; s = s + 1) begin : delay
      reg [WIDTH-1:0] flit_q;

      assign delayed[s*WIDTH +: WIDTH] = flit_q;

      always @(posedge clk_i) flit_q <= delayed[(s-1)*WIDTH +: WIDTH];
    end

    for (r = 0; r < ROUTES; r = r + 1) begin : route
      reg [DEPTH-1:0] held_q;
      wire [DEPTH-1:0] held_d;
      wire [DEPTH*WIDTH-1:0] flits;

      assign held_d[0] = push_i[r] | (&held_q & ~pop[r]);
      assign flits[0 +: WIDTH] = entry_q;
      assign ends[r*WIDTH +: WIDTH] = flits[DELAYS*WIDTH +: WIDTH];
      assign next_held[r*DEPTH +: DEPTH] = held_d;
      assign {room[r], next_offer[r]} = {~&held_q, |held_d};

      for (s = 1; s < DEPTH; s = s + 1) begin : stage
        reg [WIDTH-1:0] flit_q;
        wire stays = &held_q[DEPTH-1:s] & ~pop[r];

        assign held_d[s] = stays | (held_q[s-1] & (|held_q[DEPTH-1:s] | ~pop[r]));
        assign flits[s*WIDTH +: WIDTH] = flit_q;

        always @(posedge clk_i) if (!stays) flit_q <= flits[(s-1)*WIDTH +: WIDTH];
      end

      always @(<{ style.edge }>) begin
        if (<{ style.in_reset }>) held_q <= {DEPTH{1'b0}};
        else held_q <= held_d;
      end
    end
  endgenerate

  always @* begin : find_head
    integer k;
    reg [DEPTH-1:0] held;
    reg [TAPS-1:0] head;
    held = {DEPTH{1'b0}};
    for (k = 0; k < ROUTES; k = k + 1) begin
      held = held | (next_held[k*DEPTH +: DEPTH] & {DEPTH{next_turn[k]}});
      head[k] = next_held[k*DEPTH+DELAYS] & next_turn[k];
    end
    // A head that is in no later stage must be in the first.
    {held[DELAYS], held[0]} = {|head[ROUTES-1:0], |next_request_o};
    for (k = 0; k < DELAYS; k = k + 1) head[ROUTES+k] = held[k] & ~|(held >> (k + 1));
    tap_d = head;
  end

  always @* begin : encode
    integer k;
    {pair_d, odd_d} = {(PAIRS + 1){1'b0}};
    for (k = 0; k < TAPS; k = k + 1) pair_d[k/2] = pair_d[k/2] | tap_d[k];
    for (k = 1; k < TAPS; k = k + 2) odd_d = odd_d | tap_d[k];
  end

  always @(posedge clk_i) if (ready_o) entry_q <= flit_i;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) {offer_q, request_o, pair_q, odd_q} <= {(2 * ROUTES + PAIRS + 1){1'b0}};
    else {offer_q, request_o, pair_q, odd_q} <= {next_offer, next_request_o, pair_d, odd_d};
  end

endmodule
