// Turns a broadcast into one packet for each of an input's routes, one after another.
//
// The first copy passes straight through and is stored, and the others are played back while the
// input waits. No copy holds one output while it waits for another, so broadcasts cannot deadlock.
module <{ style.prefix }>_replicator #(
  parameter WIDTH = 2,
  parameter ROUTES = 2
) (
  input  wire              clk_i,
  input  wire              <{ style.reset }>,
  input  wire              valid_i,
  output wire              ready_o,
  input  wire              broadcast_i,
  input  wire [ROUTES-1:0] route_i,  // one-hot; not read for a broadcast
  input  wire [WIDTH-1:0]  flit_i,   // the top bit marks a packet's last
  output wire              valid_o,
  input  wire              ready_i,
  output wire [ROUTES-1:0] route_o,
  output wire [WIDTH-1:0]  flit_o
);

  localparam LONGEST = <{ longest }>;
  localparam BITS = LONGEST > 1 ? $clog2(LONGEST) : 1;
  localparam [ROUTES-1:0] FIRST = 1;

  reg [WIDTH-1:0] copy_q [0:LONGEST-1];
  reg [BITS-1:0] beat_q;
  reg [ROUTES-1:0] route_q;  // of the copy that is being sent, or comes next

  wire replaying = ~route_q[0];
  wire copying = replaying | (valid_i & broadcast_i);

  assign ready_o = ready_i & ~replaying;
  assign valid_o = valid_i | replaying;
  assign route_o = copying ? route_q : route_i;
  assign flit_o = replaying ? copy_q[beat_q] : flit_i;

  always @(posedge clk_i) begin
    if (!replaying) copy_q[beat_q] <= flit_i;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) {beat_q, route_q} <= {{BITS{1'b0}}, FIRST};
    else if (copying && ready_i) begin
      beat_q <= flit_o[WIDTH-1] ? {BITS{1'b0}} : beat_q + 1'b1;
      if (flit_o[WIDTH-1]) route_q <= {route_q[ROUTES-2:0], route_q[ROUTES-1]};
    end
  end

endmodule
