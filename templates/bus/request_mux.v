// Passes on the requests of several managers, round robin, and tells whose each response is.
// Responses come in order.
module <{ style.prefix }>_request_mux #(
  parameter N = 2,
  parameter REQUEST = 1,
  parameter DEPTH = 1,  // requests in flight; 0 if each is answered as it is taken
  parameter EARLY = 1,  // a response may come in the cycle of its request
  parameter TURN = 1    // the most requests in a manager's turn, a power of two
) (
  input  wire                 clk_i,
  input  wire                 <{ style.reset }>,
  input  wire [N-1:0]         valid_i,
  output wire [N-1:0]         ready_o,
  input  wire [N*REQUEST-1:0] request_i,
  output wire [N-1:0]         done_o,
  output wire                 valid_o,
  input  wire                 ready_i,
  output wire [REQUEST-1:0]   request_o,
  output wire                 idle_o,  // nothing is in flight
  input  wire                 done_i
);

  localparam NUMBER = N > 1 ? $clog2(N) : 1;
  localparam [N-1:0] LOWEST = 1, HIGHEST = LOWEST << (N - 1);
  localparam TAKEN = TURN > 1 ? $clog2(TURN) : 1;

  reg [N-1:0] served_q;  // the managers below the one whose turn it is
  reg [TAKEN-1:0] taken_q;
  reg [N-1:0] grant, below;
  reg [NUMBER-1:0] granted;

  wire has_room;
  wire [NUMBER-1:0] oldest;
  wire taken = valid_o & ready_i;
  wire turn_ends = taken && (TURN == 1 || &taken_q);

  always @* begin : arbitrate
    integer k;
    reg [N-1:0] candidates;
    reg found;
    candidates = |(valid_i & ~served_q) ? valid_i & ~served_q : valid_i;
    found = 1'b0;
    granted = {NUMBER{1'b0}};
    for (k = 0; k < N; k = k + 1) begin
      grant[k] = candidates[k] & ~found;
      found = found | candidates[k];
      below[k] = ~found & |valid_i;
      if (grant[k]) granted = granted | k[NUMBER-1:0];
    end
  end

  assign valid_o = |valid_i & has_room;
  // It is ready while nobody asks, since a manager may wait for that.
  assign ready_o = (grant | ~valid_i) & {N{ready_i & has_room}};

  genvar k;
  generate
    if (N == 1) begin : alone
      assign request_o = request_i;
    end else begin : several
      <{ style.prefix }>_onehot_mux #(.N(N), .WIDTH(REQUEST)) mux (
        .select_i(grant), .data_i(request_i), .data_o(request_o)
      );
    end

    for (k = 0; k < N; k = k + 1) begin : manager
      assign done_o[k] = done_i && (N == 1 || (EARLY != 0 && idle_o ? granted : oldest) == k);
    end

    if (DEPTH == 0) begin : no_queue
      assign {has_room, idle_o, oldest} = {2'b11, {NUMBER{1'b0}}};
    end else begin : queue
      // A shift register, so that the oldest manager's number comes straight from flip-flops.
      reg [DEPTH-1:0] used_q;
      reg [DEPTH*NUMBER-1:0] numbers_q;
      wire [DEPTH+1:0] used = {1'b0, used_q, 1'b1};
      wire [(DEPTH+1)*NUMBER-1:0] numbers = {granted, numbers_q};
      integer at;

      assign {has_room, idle_o, oldest} = {~used[DEPTH], ~used[1], numbers[NUMBER-1:0]};

      always @(posedge clk_i) begin
        for (at = 0; at < DEPTH; at = at + 1) begin
          if (done_i || !used[at+1])
            numbers_q[at*NUMBER +: NUMBER] <= used[at+2] ? numbers[(at+1)*NUMBER +: NUMBER] : granted;
        end
      end

      always @(<{ style.edge }>) begin
        if (<{ style.in_reset }>) used_q <= {DEPTH{1'b0}};
        else if (taken != done_i) used_q <= taken ? used[DEPTH-1:0] : used[DEPTH+1:2];
      end
    end
  endgenerate

  // The turn stays with the granted manager until it ends, so an offer never changes.
  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      served_q <= {N{1'b0}};
      taken_q <= {TAKEN{1'b0}};
    end else begin
      served_q <= (!turn_ends ? below : grant[N-1] ? {N{1'b0}} : below | grant) & ~HIGHEST;
      if (taken) taken_q <= taken_q + 1'b1;
    end
  end

endmodule
