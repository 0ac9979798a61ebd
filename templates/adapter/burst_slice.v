// A forward register slice for write bursts. It keeps the first beat's command for all the beats.
module <{ style.prefix }>_burst_slice #(
  parameter COMMAND = 1,
  parameter BEAT = 1
) (
  input  wire               clk_i,
  input  wire               <{ style.reset }>,
  input  wire               valid_i,
  output wire               ready_o,
  input  wire [COMMAND-1:0] command_i,
  input  wire [BEAT-1:0]    beat_i,
  input  wire               last_i,
  output wire               valid_o,
  input  wire               ready_i,
  output reg  [COMMAND-1:0] command_o,
  output wire [BEAT-1:0]    beat_o
);

  reg in_burst_q;

  <{ style.prefix }>_register_slice #(.WIDTH(BEAT)) beat (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(valid_i), .ready_o(ready_o), .data_i(beat_i),
    .valid_o(valid_o), .ready_i(ready_i), .data_o(beat_o)
  );

  always @(posedge clk_i) begin
    if (ready_o && !in_burst_q) command_o <= command_i;
  end

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) in_burst_q <= 1'b0;
    else if (valid_i && ready_o) in_burst_q <= ~last_i;
  end

endmodule
