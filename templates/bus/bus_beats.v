// One data path that linked pairs share beat by beat, round robin. Each destination has a register,
// and no pair that stalls holds up another.
//
// ready_o must not depend on a destination's ready, so a burst at the full rate needs a skid
// register. All pairs share one. While it holds a beat, the others send only to an empty register,
// which gives them half the rate. The beats of a source without a link are dropped.
module <{ style.prefix }>_bus_beats #(
  parameter SOURCES = 2,
  parameter DESTS = 2,
  parameter WIDTH = 2,
  parameter BURSTS = 1,  // 0: a destination's register is empty whenever a beat is offered for it
  parameter SHARED = 1   // 0: one source at a time has a link, and only it sends
) (
  input  wire                     clk_i,
  input  wire                     <{ style.reset }>,
  input  wire [SOURCES*DESTS-1:0] link_i,  // for each source: one-hot, or zero
  input  wire [SOURCES-1:0]       valid_i,
  output wire [SOURCES-1:0]       ready_o,
  input  wire [SOURCES*WIDTH-1:0] beat_i,
  input  wire [DESTS-1:0]         full_i,
  input  wire [DESTS-1:0]         room_i,  // it is not full, or its beat leaves
  output wire [DESTS-1:0]         push_o,  // counts only with room_i
  output wire [WIDTH-1:0]         beat_o
);

  reg [SOURCES-1:0] skidded_q;  // the source whose beat is in the skid register
  reg [WIDTH-1:0] skid_q;
  reg [DESTS-1:0] dest;

  wire [SOURCES-1:0] turn;
  wire [WIDTH-1:0] fresh;
  wire [SOURCES-1:0] skidded = BURSTS != 0 ? skidded_q : {SOURCES{1'b0}};
  wire replays = |(turn & skidded);
  wire is_offered = |(turn & valid_i);

  generate
    if (SOURCES == 1) begin : alone
      assign {turn, fresh} = {1'b1, beat_i};
    end else begin : several
      wire [SOURCES-1:0] wanting = valid_i | skidded;
      wire [SOURCES-1:0] winner;
      wire moves_on;

      if (SHARED != 0) begin : shared
        // The turn stays where it is while nobody wants it.
        <{ style.prefix }>_arbiter #(.N(SOURCES)) arbiter (
          .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
          .request_i(wanting), .next_request_i(wanting), .done_i(|wanting),
          .grant_o(turn), .free_o(moves_on), .winner_o(winner)
        );
      end else begin : unshared
        reg [SOURCES-1:0] turn_q;
        wire unused = &wanting;
        genvar s;
        for (s = 0; s < SOURCES; s = s + 1) begin : source
          assign winner[s] = |link_i[s*DESTS +: DESTS];
        end
        assign {turn, moves_on} = {turn_q, 1'b1};
        always @(<{ style.edge }>) begin
          if (<{ style.in_reset }>) turn_q <= {SOURCES{1'b0}};
          else turn_q <= winner;
        end
      end

      <{ style.prefix }>_mux #(.N(SOURCES), .WIDTH(WIDTH), .HEADER(1)) mux (
        .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
        .grant_i(turn), .free_i(moves_on), .winner_i(winner), .flit_i(beat_i), .flit_o(fresh)
      );
    end
  endgenerate

  always @* begin : route
    integer k;
    dest = {DESTS{1'b0}};
    for (k = 0; k < SOURCES; k = k + 1) dest = dest | (link_i[k*DESTS +: DESTS] & {DESTS{turn[k]}});
  end

  wire can_skid = ~|skidded;
  wire accepts = can_skid || (SHARED != 0 && !replays && ~|(dest & full_i));

  assign ready_o = turn & {SOURCES{accepts}};
  assign push_o = dest & ({DESTS{replays}} | ({DESTS{is_offered}} & ({DESTS{can_skid}} | ~full_i)));
  assign beat_o = replays ? skid_q : fresh;

  always @(posedge clk_i) begin
    if (can_skid) skid_q <= fresh;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) skidded_q <= {SOURCES{1'b0}};
    else if (|(dest & ~room_i)) skidded_q <= can_skid ? turn & valid_i : skidded_q;
    else skidded_q <= skidded_q & ~turn;
  end

endmodule
