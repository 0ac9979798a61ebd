// Holds the tags of outstanding requests, for a subordinate that has no IDs and responds in order.
module <{ style.prefix }>_id_queue #(
  parameter TAG = 1,
  parameter DEPTH = 2
) (
  input  wire           clk_i,
  input  wire           <{ style.reset }>,
  input  wire           valid_i,
  output wire           ready_o,
  input  wire [TAG-1:0] tag_i,
  output wire           valid_o,
  input  wire           ready_i,
  input  wire           responded_i,
  output wire [TAG-1:0] tag_o
);

  wire has_room, unused_waiting;

  assign valid_o = valid_i & has_room;
  assign ready_o = valid_o & ready_i;

  <{ style.prefix }>_fifo #(.WIDTH(TAG), .DEPTH(DEPTH)) tags (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(ready_o), .ready_o(has_room), .data_i(tag_i),
    .valid_o(unused_waiting), .ready_i(responded_i), .data_o(tag_o)
  );

endmodule
