// One ID in flight for each slot. The claims are about one arbitrary slot.
module proof #(`PARAMETERS) (
  input wire clk, valid, last, lock, taken, any_response, input wire [15:0] any_slot,
  input wire [1:0] asking, responding, input wire [ID-1:0] id
);
  wire rst, ready, offered, open;
  wire [15:0] slot;
  wire [ID-1:0] sent_id;
  reg [COUNT:0] in_flight = 0;
  reg [ID-1:0] shared = 0;
  reset start (clk, rst);
  any_of #(4) slots (clk, rst, any_slot, slot);
  packets bursts (clk, rst, ready, last, 1'b0, , , open);

  given #("a slot is given no more than it can count, and only those are answered") rule (clk);
  wire asks = valid && (asking != slot || !in_flight[COUNT]);
  wire responded = any_response && (responding != slot || in_flight != 0);

  `BLOCK block (
    `CLOCKING, .valid_i(asks), .ready_o(ready), .last_i(last), .lock_i(lock), .slot_i(asking),
    .id_i(id), .valid_o(offered), .ready_i(taken), .id_o(sent_id), .responded_i(responded),
    .response_slot_i(responding)
  );

  wire sent = ready && !open && asking == slot;
  always @(posedge clk) if (!rst) begin
    in_flight <= in_flight + sent - (responded && responding == slot);
    if (sent) shared <= sent_id;
  end

  holds #("a request takes the ID that its slot has in flight, or else keeps its own")
    one (clk, rst, asking != slot || sent_id == (in_flight == 0 ? id : shared));
  holds #("only an exclusive access waits, and it keeps its ID")
    passes (clk, rst, offered == (asks && (!lock || sent_id == id)) && ready == (offered && taken));
  happens #("a request borrows an ID") borrows (clk, rst, sent && sent_id != id);
endmodule
