// A buffer of one item that its input may bypass.
module proof #(`PARAMETERS) (input wire clk, valid, taken, input wire [WIDTH-1:0] item);
  wire rst, ready, offered;
  wire [WIDTH-1:0] head;
  reg full = 0;
  reg [WIDTH-1:0] kept = 0;
  reset start (clk, rst);

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .data_i(item), .valid_o(offered), .ready_i(taken),
    .data_o(head)
  );

  wire push = valid && ready, pop = offered && taken;
  always @(posedge clk) if (!rst) begin
    full <= full + push - pop;
    if (push) kept <= item;
  end

  holds #("it offers its item, or else the one that comes in")
    offers (clk, rst, offered == (full || valid) && (!offered || head == (full ? kept : item)));
  holds #("it is ready just when it has room") has_room (clk, rst, ready == (!full || (CHAINS && taken)));
  happens #("an item that was stored leaves") passes (clk, rst, full && pop && |head);
endmodule
