  always @* begin : select
    integer k;
    reg [WIDTH-1:0] word;
    word = {WIDTH{1'b0}};
    for (k = 0; k < N; k = k + 1) word = word | (<{ words }>[k*WIDTH +: WIDTH] & {WIDTH{<{ one_hot }>[k]}});
    <{ chosen }> = word;
  end
