// Joins AW and W, which may come in either order, into beats that carry both. An address enters
// the network only with its data, so writes cannot overtake each other's data there.
module <{ style.prefix }>_write_join #(
  parameter COMMAND = 1,
  parameter BEAT = 1
) (
  input  wire               clk_i,
  input  wire               <{ style.reset }>,
  input  wire               awvalid_i,
  output wire               awready_o,
  input  wire [COMMAND-1:0] command_i,
  input  wire               wvalid_i,
  output wire               wready_o,
  input  wire [BEAT-1:0]    beat_i,
  output wire               valid_o,
  input  wire               ready_i,
  output wire [COMMAND-1:0] command_o,
  output wire [BEAT-1:0]    beat_o,
  input  wire               last_i,  // beat_o is its burst's last
  output wire               has_command_o,
  output wire               has_beat_o
);

  wire taken = valid_o & ready_i;

  assign valid_o = has_command_o & has_beat_o;

  <{ style.prefix }>_register_slice #(.WIDTH(COMMAND)) command (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(awvalid_i), .ready_o(awready_o), .data_i(command_i),
    .valid_o(has_command_o), .ready_i(taken & last_i), .data_o(command_o)
  );

  <{ style.prefix }>_register_slice #(.WIDTH(BEAT)) beat (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(wvalid_i), .ready_o(wready_o), .data_i(beat_i),
    .valid_o(has_beat_o), .ready_i(taken), .data_o(beat_o)
  );

endmodule
