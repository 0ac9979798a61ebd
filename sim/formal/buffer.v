// The plain buffers: a link's register stage, and a system's holding register and queue.
module proof #(`PARAMETERS) (
  input wire clk, valid, taken, input wire [15:0] any_place, input wire [WIDTH-1:0] item
);
  wire rst, ready, offered, empty, full;
  wire [WIDTH-1:0] head;
  reset start (clk, rst);

  `BLOCK block (
`ifdef IS_stage
    .flit_i(item), .flit_o(head),
`else
    .data_i(item), .data_o(head),
`endif
    `CLOCKING, .valid_i(valid), .ready_o(ready), .valid_o(offered), .ready_i(taken)
  );

  in_order #(WIDTH, DEPTH) items (
    clk, rst, any_place, valid && ready, item, offered, offered && taken, head, empty, full
  );
  holds #("it offers whenever it holds an item") offers (clk, rst, offered == !empty);
`ifdef IS_register_slice
  holds #("it is ready unless its item waits") has_room (clk, rst, ready == (!full || taken));
`else
  holds #("it is ready unless it is full") has_room (clk, rst, ready == !full);
`endif
endmodule
