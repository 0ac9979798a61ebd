// The traffic generator of one input. A round has several laps. In each it sends one packet to
// every value of tdest, and expects one pulse of route_error for each that is not permitted.
module <{ shape.top }>_source #(
  parameter [<{ shape.source_bits - 1 }>:0] INDEX = 0,
  parameter [<{ (1usize << shape.dest_bits) - 1 }>:0] PERMITTED = 0
) (
  input  wire clk_i,
  input  wire rst_i,
  input  wire restart_i,
  input  wire [30:0] salt_i,
  input  wire [<{ shape.source_bits - 1 }>:0] watched_i,
  input  wire [1:0] noise_i,
  output reg  valid_o,
  input  wire ready_i,
  output wire last_o,
  output wire [<{ shape.data_bits - 1 }>:0] data_o,
  output wire [<{ shape.dest_bits - 1 }>:0] dest_o,
<%- if shape.broadcast %>
  output wire broadcast_o,
<%- endif %>
  input  wire refused_i,
  output wire done_o,
  output reg  wrong_o
);

  localparam DEST_BITS = <{ shape.dest_bits }>;
  localparam LAP_BITS = <{ shape.lap_bits }>;
  localparam [DEST_BITS+<{ shape.source_bits - 1 }>:0] OFFSET = {{DEST_BITS{1'b0}}, INDEX};

  reg finished_q;
  reg [LAP_BITS-1:0] lap_q;
  reg [DEST_BITS-1:0] step_q;
  reg [2:0] beat_q;
  reg begun_q;  // a beat of this packet has been offered
  reg owed_q;  // route_error is yet to come

  // In some rounds all sources target the same destination at once; in others they spread out.
  assign dest_o = step_q ^ salt_i[DEST_BITS-1:0] ^ (OFFSET[DEST_BITS-1:0] & {DEST_BITS{salt_i[20]}});
  assign done_o = finished_q && !owed_q;

  <{ shape.top }>_pattern pattern (
    .salt_i(salt_i), .source_i(INDEX), .dest_i(dest_o),
    .lap_i(lap_q & {LAP_BITS{watched_i == INDEX}}), .beat_i(beat_q),
    .data_o(data_o), .last_o(last_o)
  );
<%- if shape.broadcast %>

  // In some rounds a lap is one broadcast instead.
  assign broadcast_o = &salt_i[16:15] && |PERMITTED;
  wire permitted = broadcast_o || PERMITTED[dest_o];
  wire [LAP_BITS+DEST_BITS-1:0] position = {lap_q, step_q | {DEST_BITS{broadcast_o}}};
<%- else %>

  wire permitted = PERMITTED[dest_o];
  wire [LAP_BITS+DEST_BITS-1:0] position = {lap_q, step_q};
<%- endif %>
  wire taken = valid_o && ready_i;
  wire ending = taken && last_o;
  wire pause = salt_i[19] && &noise_i;
  // The next packet follows at once, unless a refusal is awaited or the round is over.
  wire hold = ending ? !permitted || &position : finished_q || (owed_q && !begun_q);
  wire owed = owed_q || (valid_o && !begun_q && !permitted);

  always @(posedge clk_i) begin
    if (rst_i || restart_i) begin
      {finished_q, lap_q, step_q} <= {1 + LAP_BITS + DEST_BITS{1'b0}};
      beat_q <= 3'd0;
      {valid_o, begun_q, owed_q} <= 3'b000;
    end else begin
      if (ending) {finished_q, lap_q, step_q} <= {1'b0, position} + 1'b1;
      if (taken) beat_q <= last_o ? 3'd0 : beat_q + 3'd1;
      if (taken || !valid_o) valid_o <= !pause && !hold;
      begun_q <= (begun_q || valid_o) && !ending;
      owed_q <= owed && !refused_i;
    end
    wrong_o <= !rst_i && refused_i && !owed;
  end

endmodule
