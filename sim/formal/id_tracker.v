// Same-ID response ordering.
module proof #(`PARAMETERS) (
  input wire clk, valid, is_local, any_done, any_response, taken,
  input wire [SLOT-1:0] any_asking, any_responding, input wire [TAG-1:0] tag
);
  wire rst, admitted, refused, offered, was_free, was_valid, was_local;
  wire [1:0] verdict;
  wire [SLOT-1:0] responding, asked;
  wire [TAG-1:0] old_tag;
  wire [SLOTS-1:0] is_owed, is_idle, were_idle, is_in_order, fits, joins, overtakes;
  reset start (clk, rst);

  given #("only a request that was admitted, in an earlier cycle, is answered or leaves") rule (clk);
  wire [SLOT-1:0] asking = any_asking & SLOTS - 1, wish = any_responding & SLOTS - 1;
  sender #(SLOT) responses (clk, rst, any_response && is_owed[wish], wish, offered, taken, responding);
  wire done = any_done && (admitted || refused);

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .slot_i(asking), .tag_i(tag), .local_i(is_local), .admitted_o(admitted),
    .refused_o(refused), .done_i(done), .offered_i(offered), .responded_i(offered && taken),
    .response_slot_i(responding)
  );

  past #(TAG + SLOT + SLOTS + 5) earlier (
    clk, rst, {done || !(admitted || refused), valid, is_local, asking, is_idle, tag, admitted, refused},
    {was_free, was_valid, was_local, asked, were_idle, old_tag, verdict}
  );
  for (genvar k = 0; k < SLOTS; k = k + 1) begin
    reg [COUNT+1:0] in_flight = 0;
    reg [TAG-1:0] shared = 0;
    wire sent = was_free && admitted && asked == k, is_offered = offered && responding == k;
    always @(posedge clk) if (!rst) begin
      in_flight <= in_flight + sent - (is_offered && taken);
      if (sent) shared <= old_tag;
    end
    assign {is_owed[k], is_idle[k]} = {in_flight != 0, in_flight == 0 && !sent};
    assign is_in_order[k] = !sent || in_flight == is_offered || old_tag == shared;
    assign fits[k] = in_flight <= (1 << COUNT) + 1;
    assign {joins[k], overtakes[k]} = {sent && in_flight > 1, sent && is_offered && old_tag != shared};
  end

  holds #("all of a slot's requests whose responses are not yet offered have the same tag")
    same (clk, rst, &is_in_order);
  holds #("a slot never overflows") bounded (clk, rst, &fits);
  holds #("a request for an empty slot is admitted at once")
    admits (clk, rst, !(was_free && was_valid && !was_local && were_idle[asked]) || admitted);
  holds #("a request is answered locally only after all earlier ones")
    waits (clk, rst, !(was_free && refused) || (was_valid && was_local && &were_idle));
  holds #("a verdict is of a request, and stays until that leaves") stays (
    clk, rst, was_free ? !admitted || (was_valid && !was_local) : {admitted, refused} == verdict
  );
  happens #("a request joins others in its slot") joined (clk, rst, |joins);
  happens #("a slot changes its tag while its last response waits") early (clk, rst, |overtakes);
  happens #("a request is refused") refuses (clk, rst, refused);
endmodule
