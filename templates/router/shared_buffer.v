// The queues of all of a switch's inputs, which lend each other their storage a bank at a time.
//
// Each input has a register for its head flit, and a home bank. When that is full it borrows the
// empty bank of an idle input among the next WAYS - 1. The loan takes no more flits once that input
// has one. The head register is never lent, so an input whose queue is empty can always accept a
// flit, whatever the others hold. The deadlock proof relies on that.
module <{ style.prefix }>_shared_buffer #(
  parameter N = 2,
  parameter WAYS = 2,   // the banks that one input may use, at most N
  parameter DEPTH = 1,  // of a bank
  parameter WIDTH = 2,  // the top bit marks a tail flit, and is low while a queue is empty
  parameter ROUTES = 1
) (
  input  wire                clk_i,
  input  wire                <{ style.reset }>,
  input  wire [N-1:0]        valid_i,
  output wire [N-1:0]        ready_o,
  input  wire [N*ROUTES-1:0] route_i,
  input  wire [N*WIDTH-1:0]  flit_i,
  output wire [N*ROUTES-1:0] request_o,       // the route of flit_o, or zero while empty
  output wire [N*ROUTES-1:0] next_request_o,  // request_o in the next cycle
  input  wire [N-1:0]        take_i,          // flit_o leaves, if there is one
  output wire [N*WIDTH-1:0]  flit_o
);

  localparam ENTRY = ROUTES + WIDTH, BODY = WIDTH - 1;

  function [WAYS-1:0] lowest_way(input [WAYS-1:0] ways);
    integer k;
    for (k = 0; k < WAYS; k = k + 1) lowest_way[k] = ways[k] & ~|(ways & ~({WAYS{1'b1}} << k));
  endfunction

  wire [N-1:0] is_busy, has_room, has_flits, is_free;
  wire [N*ENTRY-1:0] fronts;
  // Way w joins input k to bank (k + w) % N. These have a bit for each way of each bank.
  wire [N*WAYS-1:0] holds, asks, gets, may_write, writes, reads;

  genvar k, w, v;
  generate
    for (k = 0; k < N; k = k + 1) begin : queue
      reg busy_q, last_q;
      reg [ROUTES-1:0] request_q;
      reg [BODY-1:0] body_q;
      reg [WAYS-1:0] tail_q;  // one-hot: the bank that it got last

      wire [WAYS-1:0] open, available, got, filled, front;
      wire [WAYS*WAYS-1:0] older;  // bit v of row w: it got bank v before bank w
      wire [WAYS*ENTRY-1:0] seconds;
      wire [ENTRY-1:0] stored;
      wire [WAYS-1:0] wanted = lowest_way(available) & {WAYS{~|open}};
      wire advance = take_i[k] | ~busy_q;
      wire backlog = |filled;
      wire bypass = valid_i[k] & ready_o[k] & ~backlog;
      wire [ENTRY-1:0] second = stored | ({route_i[k*ROUTES +: ROUTES], flit_i[k*WIDTH +: WIDTH]}
        & {{(ROUTES + 1){bypass}}, {BODY{~backlog}}});

      assign is_busy[k] = busy_q;
      assign ready_o[k] = ~busy_q | (|open);
      assign request_o[k*ROUTES +: ROUTES] = request_q;
      assign next_request_o[k*ROUTES +: ROUTES] = advance ? second[WIDTH +: ROUTES] : request_q;
      assign flit_o[k*WIDTH +: WIDTH] = {last_q, body_q};

      for (w = 0; w < WAYS; w = w + 1) begin : way
        localparam BANK = (k + w) % N, AT = BANK * WAYS + w;

        wire may_use = w == 0 || (busy_q && !is_busy[BANK]);

        assign open[w] = may_use & tail_q[w] & holds[AT] & has_room[BANK];
        assign available[w] = may_use & is_free[BANK];
        assign got[w] = gets[AT];
        assign filled[w] = holds[AT] & has_flits[BANK];
        assign front[w] = filled[w] & ~|(filled & older[w*WAYS +: WAYS]);
        assign seconds[w*ENTRY +: ENTRY] = fronts[BANK*ENTRY +: ENTRY];
        assign asks[AT] = wanted[w];
        assign may_write[AT] = open[w] & busy_q;
        assign writes[AT] = open[w] & valid_i[k] & (backlog | ~advance);
        assign reads[AT] = front[w] & take_i[k];
        assign older[w*WAYS+w] = 1'b0;

        for (v = 0; v < w; v = v + 1) begin : pair
          reg is_newer_q;

          assign {older[w*WAYS+v], older[v*WAYS+w]} = {is_newer_q, ~is_newer_q};

          always @(<{ style.edge }>) begin
            if (<{ style.in_reset }>) is_newer_q <= 1'b0;
            else is_newer_q <= got[w] | (is_newer_q & ~got[v]);
          end
        end
      end

      <{ style.prefix }>_onehot_mux #(.N(WAYS), .WIDTH(ENTRY)) read (
        .select_i(front), .data_i(seconds), .data_o(stored)
      );

      always @(posedge clk_i) if (advance) body_q <= second[BODY-1:0];

      always @(<{ style.edge }>) begin
        if (<{ style.in_reset }>) begin
          {busy_q, request_q, last_q} <= {(ROUTES + 2){1'b0}};
          tail_q <= {WAYS{1'b0}};
        end else begin
          if (advance) {busy_q, request_q, last_q} <= {backlog | bypass, second[ENTRY-1:BODY]};
          if (|got) tail_q <= got;
        end
      end
    end

    for (k = 0; k < N; k = k + 1) begin : bank
      reg [WAYS-1:0] holder_q;

      wire [WAYS*ENTRY-1:0] entries;
      wire [ENTRY-1:0] entry;
      wire [WAYS-1:0] winner = lowest_way(asks[k*WAYS +: WAYS]);
      wire is_asked = |asks[k*WAYS +: WAYS];

      assign is_free[k] = ~has_flits[k] & ~|may_write[k*WAYS +: WAYS];
      assign holds[k*WAYS +: WAYS] = holder_q;
      assign gets[k*WAYS +: WAYS] = winner;

      for (w = 0; w < WAYS; w = w + 1) begin : way
        localparam USER = (k + N - w) % N;

        assign entries[w*ENTRY +: ENTRY] = {route_i[USER*ROUTES +: ROUTES], flit_i[USER*WIDTH +: WIDTH]};
      end

      <{ style.prefix }>_mux #(.N(WAYS), .WIDTH(ENTRY), .HEADER(1)) mux (
        .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
        .grant_i(holder_q), .free_i(is_asked), .winner_i(winner), .flit_i(entries), .flit_o(entry)
      );

      <{ style.prefix }>_fifo #(.WIDTH(ENTRY), .DEPTH(DEPTH)) flits (
        .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
        .valid_i(|writes[k*WAYS +: WAYS]), .ready_o(has_room[k]), .data_i(entry),
        .valid_o(has_flits[k]), .ready_i(|reads[k*WAYS +: WAYS]), .data_o(fronts[k*ENTRY +: ENTRY])
      );

      always @(<{ style.edge }>) begin
        if (<{ style.in_reset }>) holder_q <= {WAYS{1'b0}};
        else if (is_asked) holder_q <= winner;
      end
    end
  endgenerate

endmodule
