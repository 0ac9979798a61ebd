// A switch's shared slots. The claims are made of any one slot.
module proof #(`PARAMETERS) (
  input wire clk, input wire [15:0] any_slot, input wire [N-1:0] any_write, any_release,
  input wire [N*WIDTH-1:0] written, input wire [N*BITS-1:0] heads
);
  wire rst;
  wire [15:0] slot;
  wire [N-1:0] room, in_hand, exists, at_head, is_real, intact, released;
  wire [N*BITS-1:0] slots;
  wire [N*WIDTH-1:0] read;
  reg in_use = 0;
  reg [WIDTH-1:0] payload = 0;
  reset start (clk, rst);
  any_of #(SLOTS) watched (clk, rst, any_slot, slot);

  for (genvar k = 0; k < N; k = k + 1) begin
    assign in_hand[k] = room[k] && slots[k*BITS +: BITS] == slot;
    assign exists[k] = slots[k*BITS +: BITS] < SLOTS;
    assign at_head[k] = heads[k*BITS +: BITS] == slot;
    assign is_real[k] = heads[k*BITS +: BITS] < SLOTS;
    assign intact[k] = read[k*WIDTH +: WIDTH] == payload;
  end

  given #("an input writes only with a slot in hand, and a slot is released once") rule (clk);
  wire [N-1:0] write = any_write & room, freeing = in_use ? any_release & at_head : 0;
  wire [N-1:0] frees = (any_release & is_real & ~at_head) | (freeing & -freeing);

  `BLOCK block (
    `CLOCKING, .room_o(room), .slot_o(slots), .write_i(write), .data_i(written),
    .head_i(heads), .release_i(frees), .data_o(read)
  );

  integer i;
  always @(posedge clk) if (!rst) begin
    in_use <= |(write & in_hand) || (in_use && freeing == 0);
    for (i = 0; i < N; i = i + 1) if (write[i] && in_hand[i]) payload <= written[i*WIDTH +: WIDTH];
  end

  at_most_one #("a slot has one holder at a time", N + 1) one (clk, rst, {in_use, in_hand});
  holds #("a slot in hand exists") in_range (clk, rst, (room & ~exists) == 0);
  holds #("a slot keeps its payload") keeps (clk, rst, !in_use || (at_head & ~intact) == 0);
  past #(N) releases (clk, rst, frees, released);
  holds #("an input that frees a slot has one in hand next, so none is locked out")
    has_room (clk, rst, (released & ~room) == 0);
  happens #("a payload is read and its slot freed") used (clk, rst, |freeing && |payload);
endmodule
