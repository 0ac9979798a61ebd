// Allocates a link to one input for each cycle, and its virtual channels to packets.
//
// The grant is made a cycle ahead, so no arbiter lies in the data path. It stays with a packet
// while that moves, because interleaved packets hold their channels for longer. Then it goes to a
// stalled packet that can move again, and else to a new one. A head flit takes its channel only as
// it is sent, so one that finds no room after all holds nothing, and may still turn elsewhere.
module <{ style.prefix }>_link_scheduler #(
  parameter N = 2,
  parameter CHANNELS = 2,
  parameter [CHANNELS-1:0] ATOMIC = {CHANNELS{1'b0}},  // these have no room just after a tail flit
  parameter SURE = 0  // a cycle passes between packets, so that every grant to a head flit is used
) (
  input  wire                  clk_i,
  input  wire                  <{ style.reset }>,
  input  wire [CHANNELS*N-1:0] wanted_i,  // for each channel, the inputs whose flit may take it
  input  wire                  last_i,    // the granted input has a tail flit
  output reg  [N-1:0]          grant_o,   // one-hot, or zero
  output wire [CHANNELS-1:0]   clear_o,   // the granted flit leaves if it may take one of these
  output wire [CHANNELS-1:0]   valid_o,   // the highest of those
  input  wire [CHANNELS-1:0]   ready_i,
  output wire [CHANNELS-1:0]   offer_o,   // these send a flit, or their packet has one that waits

  output wire [CHANNELS-1:0]   open_o,    // these have room now, and no owner in the next cycle
  output wire                  free_o,    // the next cycle is for a new packet
  input  wire [N-1:0]          request_i, // the next cycle's head flits that may take an open channel
  input  wire [N-1:0]          winner_i   // one-hot: one of them
);

  localparam [0:0] IS_SHARED = N > 1;  // a lone input keeps the grant for its whole packet

  reg [CHANNELS-1:0] turn_q;  // the granted packet's channel, or those that a head flit picks from
  reg [CHANNELS-1:0] vacant_q;  // no packet owns these
  reg was_asked_q;

  wire [CHANNELS*N-1:0] owners;
  wire [N-1:0] resumer;
  wire [CHANNELS-1:0] going, able, resumed;

  genvar c;
  generate
    for (c = 0; c < CHANNELS; c = c + 1) begin : channel
      localparam [CHANNELS-1:0] BELOW = ~({CHANNELS{1'b1}} << c), ABOVE = ~BELOW << 1;

      reg [N-1:0] owner_q;
      wire [N-1:0] wanted = wanted_i[c*N +: N];
      wire has_flit = ~vacant_q[c] & |(owner_q & wanted);

      always @(posedge clk_i) if (vacant_q[c]) owner_q <= grant_o;

      assign owners[c*N +: N] = owner_q;
      assign going[c] = clear_o[c] & |(grant_o & wanted);
      assign valid_o[c] = going[c] & ~|(going & ABOVE);
      assign offer_o[c] = valid_o[c] | has_flit;
      assign able[c] = IS_SHARED & has_flit & ~turn_q[c] & ready_i[c];
      assign resumed[c] = able[c] & ~|(able & BELOW);
    end
  endgenerate

  wire goes_on = |going & ~last_i;
  // A packet that stalls keeps the grant until another could use it.
  wire waits = |(turn_q & ~vacant_q) & ~|going & ~|able & ~was_asked_q;
  // The same as free_o wherever it is read, but sooner.
  wire begins = SURE != 0 ? free_o : ~|able;

  assign clear_o = turn_q & ready_i;
  assign open_o = ready_i & (vacant_q | (turn_q & ~ATOMIC & {CHANNELS{last_i}}));
  assign free_o = ~|able & ~waits & ~(SURE != 0 ? |going : goes_on);

  <{ style.prefix }>_onehot_mux #(.N(CHANNELS), .WIDTH(N)) resume (
    .select_i(resumed), .data_i(owners), .data_o(resumer)
  );

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      grant_o <= {N{1'b0}};
      turn_q <= {CHANNELS{1'b0}};
      vacant_q <= {CHANNELS{1'b1}};
      was_asked_q <= 1'b0;
    end else begin
      if (!goes_on && !waits) grant_o <= resumer | (winner_i & {N{begins}});
      if (!waits) turn_q <= goes_on ? valid_o : resumed | (open_o & {CHANNELS{begins}});
      vacant_q <= (vacant_q & ~valid_o) | (valid_o & {CHANNELS{last_i}});
      was_asked_q <= IS_SHARED & |request_i;
    end
  end

endmodule
