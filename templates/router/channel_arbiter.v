// Shares a router's output among virtual channels, flit by flit, round robin. It picks only a
// channel with room at the far end, so one that is blocked never holds up another.
//
// The choice comes before all else in a cycle. So for each channel, the others that have a flit
// and go before it are worked out a cycle ahead, and only ready_i is left to look at.
module <{ style.prefix }>_channel_arbiter #(
  parameter CHANNELS = 2,
  parameter WIDTH = 1
) (
  input  wire                      clk_i,
  input  wire                      <{ style.reset }>,
  input  wire [CHANNELS-1:0]       next_valid_i,  // the channel has a flit in the next cycle
  output reg  [CHANNELS-1:0]       offer_o,       // it has one in this cycle
  input  wire [CHANNELS*WIDTH-1:0] flit_i,
  output wire [CHANNELS-1:0]       valid_o,       // one-hot, or zero: this channel's flit leaves
  input  wire [CHANNELS-1:0]       ready_i,
  output reg  [WIDTH-1:0]          flit_o
);

  localparam N = CHANNELS;

<% include "router/any_below.v" %>

  reg [N-1:0] later_q;  // the channels above the one that sent last

  wire [N-1:0] later_d = |(offer_o & ready_i) ? any_below(valid_o) : later_q;

  genvar c;
  generate
    for (c = 0; c < N; c = c + 1) begin : channel
      localparam [N-1:0] BELOW = ~({N{1'b1}} << c);

      reg [N-1:0] rivals_q;
      wire [N-1:0] earlier = later_d[c] ? later_d & BELOW : later_d | BELOW;

      assign valid_o[c] = offer_o[c] & ready_i[c] & ~|(rivals_q & ready_i);

      always @(<{ style.edge }>) begin
        if (<{ style.in_reset }>) rivals_q <= {N{1'b0}};
        else rivals_q <= next_valid_i & earlier & (BELOW | (~BELOW << 1));
      end
    end
  endgenerate

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) {offer_o, later_q} <= {2 * N{1'b0}};
    else {offer_o, later_q} <= {next_valid_i, later_d};
  end

<% include "router/channel_select.v" %>

endmodule
