// Shares a link among virtual channels, flit by flit, round robin. It picks only a channel with
// room at the far end, so one that is blocked never holds up another.
module <{ style.prefix }>_channel_mux #(
  parameter CHANNELS = 2,
  parameter WIDTH = 1
) (
  input  wire                      clk_i,
  input  wire                      <{ style.reset }>,
  input  wire [CHANNELS-1:0]       valid_i,
  output wire [CHANNELS-1:0]       ready_o,
  input  wire [CHANNELS*WIDTH-1:0] flit_i,
  output wire [CHANNELS-1:0]       valid_o,
  input  wire [CHANNELS-1:0]       ready_i,
  output reg  [WIDTH-1:0]          flit_o
);

  localparam N = CHANNELS;

<% include "router/any_below.v" %>

  reg [CHANNELS-1:0] later_q;  // the channels above the one that sent last

  wire [CHANNELS-1:0] able = valid_i & ready_i;
  wire [CHANNELS-1:0] candidates = |(able & later_q) ? able & later_q : able;
  wire [CHANNELS-1:0] later_d = any_below(candidates);

  assign valid_o = candidates & ~later_d;
  assign ready_o = valid_o;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) later_q <= {CHANNELS{1'b0}};
    else if (|able) later_q <= later_d;
  end

<% include "router/channel_select.v" %>

endmodule
