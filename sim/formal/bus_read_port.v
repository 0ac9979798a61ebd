// A manager's R channel on a shared bus.
module proof #(`PARAMETERS) (
  input wire clk, starts, mapped, any_push, any_last, ready, input wire [ID-1:0] id,
  input wire [7:0] len, input wire [DATA+1:0] beat
);
  wire rst, answered, room, valid, last;
  wire [ID-1:0] response_id;
  wire [DATA+1:0] response;
  reg active = 0, linked = 0, is_mapped = 0, has_ended = 0, is_full = 0;
  reg [ID-1:0] asked_id = 0;
  reg [7:0] left = 0;
  reg [DATA+2:0] kept = 0;
  reset start (clk, rst);

  given #("the allocator keeps its promises, and beats come only over a link, up to the last") rule (clk);
  wire push = any_push && linked && !has_ended, is_last = any_last || !BURSTS;

  `BLOCK block (
    `CLOCKING, .active_i(active), .linked_i(linked), .id_i(id), .len_i(len), .answered_o(answered),
    .push_i(push), .room_o(room), .data_i(beat[DATA+1:2]), .resp_i(beat[1:0]), .last_i(is_last),
    .valid_o(valid), .ready_i(ready), .id_o(response_id), .data_o(response[DATA+1:2]),
    .resp_o(response[1:0]), .last_o(last)
  );

  always @(posedge clk) if (!rst) begin
    if (!active) {active, linked, is_mapped, has_ended} <= {starts, starts && mapped, mapped, 1'b0};
    if (!active) {asked_id, left} <= {id, BURSTS ? len : 8'd0};
    else if (valid && ready) left <= left - 1;
    if (answered) {active, linked} <= {!ready, 1'b0};
    if (push && room) {is_full, has_ended, kept} <= {1'b1, is_last, is_last, beat};
    else if (ready) is_full <= 0;
  end

  handshake #(ID + DATA + 3) stays (clk, rst, valid, ready, {response_id, last, response});
  holds #("a beat comes only for a read in flight, and has its ID")
    owed (clk, rst, (!valid || (active && response_id == asked_id)) && answered == (valid && last));
  holds #("a subordinate's beats pass once and unchanged")
    passes (clk, rst, !(active && is_mapped) || (valid == is_full && (!valid || {last, response} == kept)));
  holds #("an unmapped read gets DECERR and zeros, in as many beats as it asks for")
    refuses (clk, rst, !valid || is_mapped || (response == 3 && last == (left == 0)));
  bounded #("an unmapped read is answered at once") soon (clk, rst, active && !is_mapped && !valid, 1'b1, 1'b1);
  happens #("an error's last beat is taken") ends (clk, rst, answered && ready && !is_mapped);
  happens #("a subordinate's last beat is taken") relays (clk, rst, answered && ready && is_mapped);
endmodule
