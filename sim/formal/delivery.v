// Every beat that is accepted arrives in the end. This adds to network.v, whose links are cut.
//
// Call a lane blocked if from some time on it is never ready. Call it unfinished if it stays inside
// one packet for ever, though it is ready again and again. Of each switch, three things are proved:
//   1. An output is not unfinished, unless an input that turns to it is.
//   2. An input is not blocked, unless an output that it waits on is blocked or unfinished.
//   3. The beats that an input has taken so far all leave, unless some lane is blocked or unfinished.
// The turns form no cycle. No source is unfinished, so by 1 no lane is. No sink is blocked, so by 2 no
// lane is. So by 3 a beat leaves each switch on its way, and network.v shows that it takes that way.
//
// Where packets pick their way, an input counts as turning to every lane of each link that it may pick.
// The macro `PICKS_IN_A_CYCLE is 1 if those turns do form a cycle. Then 1 and 2 are of no use, and only 3
// is proved.

// A wait ends in the end, if each of the `events` comes again and again. A round is over once all have
// come, so it is enough that no wait lasts for ROUNDS rounds.
module ends_in_time #(parameter EVENTS = 1, ROUNDS = 2) (
  input wire clk, rst, waits, input wire [EVENTS-1:0] events
);
  reg [ROUNDS-1:0] rounds = 0;
  reg [EVENTS-1:0] seen = 0;
  always @(posedge clk) begin
    if (rst || !waits) {seen, rounds} <= 0;
    else if (&(seen | events)) {seen, rounds} <= {{EVENTS{1'b0}}, rounds[ROUNDS-2:0], 1'b1};
    else seen <= seen | events;
  end

  localparam TEXT = `PICKS_IN_A_CYCLE
    ? "no switch loses a beat, or keeps it while all its outputs take packets"
    : "every beat that is accepted arrives in the end";
  holds #(TEXT) in_time (clk, rst, !rounds[ROUNDS-1]);
endmodule

module progress #(
  parameter INPUTS = 1, OUTPUTS = 1, ROUNDS = 2,
  parameter [INPUTS*OUTPUTS-1:0] TURNS = 1,  // for each input lane, its output lanes
  parameter [OUTPUTS-1:0] SINKS = 0,  // the outputs that go to endpoints
  parameter STORES = 0,  // a beat may wait for the end of its own packet
  parameter HAS_BUSES = 0
) (
  input wire clk, rst,
  output wire [INPUTS-1:0] in_marked, input wire comes, input wire [OUTPUTS-1:0] go,
  input wire [INPUTS-1:0] in_ready, in_open,
  input wire [OUTPUTS-1:0] out_ready, out_open
);
  // This comes again and again at an output that is neither blocked nor unfinished.
  wire [OUTPUTS-1:0] is_free = out_ready & ~out_open;

  // The beats of one input are marked until some time. To wait for the next of those, and not for one
  // beat, keeps the waits short and so the proof quick.
  wire [15:0] any_input, followed;
  wire any_end;
  reg has_ended = 0;
  reg [ROUNDS-1:0] held = 0;  // a one for each marked beat in the switch
  any_of #(INPUTS) inputs (clk, rst, any_input, followed);
  assign in_marked = has_ended ? 0 : 1 << followed;

  reg [ROUNDS-1:0] next_held;
  always @* begin
    next_held = comes ? {held, 1'b1} : held;
    for (integer o = 0; o < OUTPUTS; o = o + 1) if (go[o]) next_held = next_held >> 1;
  end
  always @(posedge clk) if (!rst) {has_ended, held} <= {has_ended || any_end, next_held};
  holds #("a switch holds no more beats than it has room for") room (clk, rst, !held[ROUNDS-1]);

  ends_in_time #(INPUTS + OUTPUTS, ROUNDS) leaves (
    clk, rst, held[0] && !go, {STORES ? ~in_open : {INPUTS{1'b1}}, is_free}
  );
  happens #("a marked beat leaves each switch") left (clk, rst, held[0] && go);
  given #("a source finishes each packet, and a sink takes each beat, in the end") fairness (clk);

  for (genvar o = 0; o < OUTPUTS && !`PICKS_IN_A_CYCLE; o = o + 1) begin : finishing
    // A free choice of the inputs that are blocked, and so may stay inside a packet.
    wire [INPUTS-1:0] any_blocked, turns;
    reg [INPUTS-1:0] blocked = 0;
    for (genvar i = 0; i < INPUTS; i = i + 1) assign turns[i] = TURNS[i*OUTPUTS + o];
    always @(posedge clk) if (rst) blocked <= any_blocked & turns;
    // A sink that stalls may hold a bus, so it counts for every output.
    wire [OUTPUTS-1:0] needed = 1 << o | (HAS_BUSES ? SINKS : 0);
    ends_in_time #(INPUTS + OUTPUTS, ROUNDS) ends (
      clk, rst, out_open[o] && !(blocked & in_ready), {~turns | blocked | ~in_open, ~needed | out_ready}
    );
  end

  for (genvar i = 0; i < INPUTS && !`PICKS_IN_A_CYCLE; i = i + 1) begin : freeing
    ends_in_time #(OUTPUTS, ROUNDS) frees (
      clk, rst, !in_ready[i], ~(TURNS[i*OUTPUTS +: OUTPUTS] | SINKS) | is_free
    );
  end
endmodule
