// Sends a write burst on only when all of it is here. So a manager that pauses within a burst holds
// no link and no subordinate meanwhile. One burst fills while the one before it leaves.
module <{ style.prefix }>_write_buffer #(
  parameter COMMAND = 1,
  parameter BEAT = 1,
  parameter BEATS = 16  // in the longest burst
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
  output wire [COMMAND-1:0] command_o,
  output wire [BEAT-1:0]    beat_o,
  output wire               last_o
);

  reg is_filling_q;

  wire has_command, has_room, unused_room, unused_beat;
  wire push = valid_i & ready_o;
  wire pop = valid_o & ready_i;

  assign ready_o = is_filling_q | has_room;
  assign valid_o = has_command & ~(is_filling_q & has_room);

  <{ style.prefix }>_fifo #(.WIDTH(COMMAND), .DEPTH(2)) commands (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(push & ~is_filling_q), .ready_o(has_room), .data_i(command_i),
    .valid_o(has_command), .ready_i(pop & last_o), .data_o(command_o)
  );

  <{ style.prefix }>_fifo #(.WIDTH(BEAT + 1), .DEPTH(2 * BEATS)) beats (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(push), .ready_o(unused_room), .data_i({last_i, beat_i}),
    .valid_o(unused_beat), .ready_i(pop), .data_o({last_o, beat_o})
  );

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) is_filling_q <= 1'b0;
    else if (push) is_filling_q <= ~last_i;
  end

endmodule
