// The payload slots that all of a switch's inputs share. Their queues hold only slot numbers.
//
// Each input has one empty slot reserved. When the pool runs out, it reuses the next slot that it
// frees itself. So an input whose queue is empty can always accept a flit, whatever the others
// hold. The deadlock proof relies on that.
module <{ style.prefix }>_shared_buffer #(
  parameter N = 1,
  parameter SLOTS = 2,
  parameter BITS = 1,  // of a slot's number
  parameter WIDTH = 1
) (
  input  wire               clk_i,
  input  wire               <{ style.reset }>,
  output reg  [N-1:0]       room_o,     // the input has a slot reserved
  output reg  [N*BITS-1:0]  slot_o,     // that slot
  input  wire [N-1:0]       write_i,
  input  wire [N*WIDTH-1:0] data_i,
  input  wire [N*BITS-1:0]  head_i,     // the slot to read
  input  wire [N-1:0]       release_i,  // it is free from the next cycle
  output wire [N*WIDTH-1:0] data_o
);

  reg [WIDTH-1:0] data_q [0:SLOTS-1];
  reg [SLOTS-1:0] free_q, free_d;
  reg [N-1:0] room_d;
  reg [N*BITS-1:0] slot_d;

  function [BITS-1:0] lowest(input [SLOTS-1:0] slots);
    integer k;
    begin
      lowest = {BITS{1'b0}};
      for (k = SLOTS - 1; k >= 0; k = k - 1) if (slots[k]) lowest = k[BITS-1:0];
    end
  endfunction

  always @* begin : allocate
    integer k;
    reg [SLOTS-1:0] left, freed;
    reg [BITS-1:0] slot;
    reg room;
    left = free_q;
    freed = {SLOTS{1'b0}};
    for (k = 0; k < N; k = k + 1) begin
      {room, slot} = {room_o[k] & ~write_i[k], slot_o[k*BITS +: BITS]};
      if (release_i[k] && room) freed[head_i[k*BITS +: BITS]] = 1'b1;
      else if (release_i[k]) {room, slot} = {1'b1, head_i[k*BITS +: BITS]};
      else if (!room) begin
        {room, slot} = {|left, lowest(left)};
        left = left & (left - 1'b1);
      end
      {room_d[k], slot_d[k*BITS +: BITS]} = {room, slot};
    end
    free_d = left | freed;
  end

  always @(<{ style.edge }>) begin : registers
    integer k;
    if (<{ style.in_reset }>) begin
      free_q <= {SLOTS{1'b1}} << N;
      room_o <= {N{1'b1}};
      for (k = 0; k < N; k = k + 1) slot_o[k*BITS +: BITS] <= k[BITS-1:0];
    end else {free_q, room_o, slot_o} <= {free_d, room_d, slot_d};
  end

  always @(posedge clk_i) begin : write
    integer k;
    for (k = 0; k < N; k = k + 1)
      if (write_i[k]) data_q[slot_o[k*BITS +: BITS]] <= data_i[k*WIDTH +: WIDTH];
  end

  genvar r;
  generate
    for (r = 0; r < N; r = r + 1) begin : read
      assign data_o[r*WIDTH +: WIDTH] = data_q[head_i[r*BITS +: BITS]];
    end
  endgenerate

endmodule
